#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/base/check.h"
#include "common/base/json.h"
#include "common/system/files.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/text_format.h"
#include "tests/support/text_proto.h"

namespace darkforest {

// One case from tests/clients/cases.json, which the Python package's tests also run.
class SharedCase {
 public:
  static std::vector<SharedCase> All(const std::string& topic) {
    google::protobuf::Struct file;
    DF_CHECK(FromJson(ReadFile("tests/clients/cases.json").value(), file).ok());
    const auto& section = file.fields().at(topic).struct_value();
    std::vector<SharedCase> cases = SharedCase(section, section).Cases("cases");
    DF_CHECK(!cases.empty());
    return cases;
  }

  std::string Text(const std::string& key) const { return Field(key).string_value(); }
  double Number(const std::string& key) const { return Field(key).number_value(); }

  std::vector<std::string> Texts(const std::string& key) const {
    std::vector<std::string> texts;
    for (const auto& item : Field(key).list_value().values()) texts.push_back(item.string_value());
    return texts;
  }

  std::vector<SharedCase> Cases(const std::string& key) const {
    std::vector<SharedCase> cases;
    for (const auto& item : Field(key).list_value().values()) {
      cases.push_back(SharedCase(item.struct_value(), topic_));
    }
    return cases;
  }

  // The topic's message of this name, with the case's laid over it.
  template <typename Message>
  Message Proto(const std::string& key) const {
    auto message = TextProto<Message>(SharedCase(topic_, topic_).Text(key));
    DF_CHECK(google::protobuf::TextFormat::MergeFromString(Text(key), &message));
    return message;
  }

 private:
  SharedCase(google::protobuf::Struct own, google::protobuf::Struct topic)
      : own_(std::move(own)), topic_(std::move(topic)) {}

  const google::protobuf::Value& Field(const std::string& key) const {
    return (own_.fields().contains(key) ? own_ : topic_).fields().at(key);
  }

  google::protobuf::Struct own_;
  google::protobuf::Struct topic_;
};

}  // namespace darkforest
