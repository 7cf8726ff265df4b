#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "google/protobuf/message.h"

// One setting's value, to and from the text that people write for it.
namespace darkforest {

// What a value can be relative to.
struct SettingContext {
  // Where a map's file is looked for.
  std::filesystem::path folder;
  absl::Time now;
};

// Sets `field` of `message`, one of the settings messages, from `text`.
absl::Status ParseSettingValue(absl::string_view text,
                               const google::protobuf::FieldDescriptor& field,
                               const SettingContext& context, google::protobuf::Message& message);

// The value of `field` in TOML.
std::string FormatSettingValue(const google::protobuf::FieldDescriptor& field,
                               const google::protobuf::Message& message);

// The map in a file, in the form that settings hold. A refusal names the file.
absl::StatusOr<std::string> ReadMapFile(const std::filesystem::path& path);

// Whether a time is written as "now" or as a span from now.
bool IsRelativeTime(absl::string_view text);

// A key or a choice as we spell it: "Last-Standing" becomes "last_standing".
std::string PlainWord(absl::string_view word);

}  // namespace darkforest
