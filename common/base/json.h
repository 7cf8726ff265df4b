#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace darkforest {

enum class JsonLayout { kOneLine, kIndented };

// Protobuf's JSON, with the field names of the .proto files and with zero values included.
std::string ToJson(const google::protobuf::Message& message,
                   JsonLayout layout = JsonLayout::kOneLine);

// Reads Protobuf's JSON into `message`. An unknown field is refused, with `invalid_json`.
absl::Status FromJson(absl::string_view json, google::protobuf::Message& message);

}  // namespace darkforest
