#pragma once

#include <string>

#include "common/base/check.h"
#include "google/protobuf/text_format.h"

namespace darkforest {

// A message written in Protobuf's text format.
template <typename Message>
Message TextProto(const std::string& text) {
  Message message;
  DF_CHECK(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

}  // namespace darkforest
