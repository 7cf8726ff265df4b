#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "common/base/status.h"
#include "gmock/gmock.h"

namespace darkforest {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Matches a Status or StatusOr that is OK.
MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

// Matches a Status or StatusOr that is a refusal with `reason`, whose sentence contains `words`.
MATCHER_P2(IsRefusal, reason, words, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << status;
  return ReasonOf(status) == reason &&
         std::string(SentenceOf(status)).find(words) != std::string::npos;
}

inline auto IsRefusal(const std::string& reason) { return IsRefusal(reason, ""); }

}  // namespace darkforest
