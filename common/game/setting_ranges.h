#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "common/base/status.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest {

// How a season file spells a field of the settings.
struct SettingKey {
  // The field's name without its unit.
  std::string name;
  // For a length of time, what the field counts.
  std::optional<absl::Duration> unit;
  // Whether it counts bytes.
  bool is_size = false;
};
SettingKey KeyOf(const google::protobuf::FieldDescriptor& field);

// Refuses the first number or choice in `settings` that is out of its range under a version of the
// rules, or that those rules lack.
absl::Status CheckRanges(const v1::SeasonSettings& settings, uint32_t version);

template <typename... Pieces>
absl::Status InvalidSetting(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_setting", sentence...);
}

}  // namespace darkforest
