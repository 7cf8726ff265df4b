#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "google/protobuf/struct.pb.h"

// Reading other services' JSON, in which anything may be missing or of another type.
namespace darkforest {

// The member `key` of `object`, or an empty value.
inline const google::protobuf::Value& Member(const google::protobuf::Value& object,
                                             const std::string& key) {
  const auto& members = object.struct_value().fields();
  const auto member = members.find(key);
  return member == members.end() ? google::protobuf::Value::default_instance() : member->second;
}

// The number in `value`, or 0.
inline int64_t WholeNumber(const google::protobuf::Value& value) {
  return std::abs(value.number_value()) < 0x1p53 ? static_cast<int64_t>(value.number_value()) : 0;
}

}  // namespace darkforest
