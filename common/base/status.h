#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// A refusal as callers get it, with the message "reason: sentence". `reason` is a stable name such
// as "not_active". The sentence is the remaining arguments joined, and says what to do.
template <typename... Pieces>
absl::Status Refusal(absl::StatusCode code, absl::string_view reason, const Pieces&... sentence) {
  return absl::Status(code, absl::StrCat(reason, ": ", sentence...));
}

// The stable reason of a refusal; empty for any other status.
absl::string_view ReasonOf(const absl::Status& status);

// The message without its reason.
absl::string_view SentenceOf(const absl::Status& status);

// `status` with `place`, such as a file's name, made printable and put before its sentence. OK
// stays OK.
absl::Status At(absl::string_view place, const absl::Status& status);
template <typename Value>
absl::StatusOr<Value> At(absl::string_view place, absl::StatusOr<Value> result) {
  if (result.ok()) return result;
  return At(place, result.status());
}

}  // namespace darkforest

#define DF_RETURN_IF_ERROR(expression)                                            \
  do {                                                                            \
    if (absl::Status df_status = (expression); !df_status.ok()) return df_status; \
  } while (false)

// Declares or assigns `target` from a StatusOr, or returns its status.
#define DF_ASSIGN_OR_RETURN(target, expression) \
  DF_ASSIGN_THROUGH(DF_JOIN(df_result_, __COUNTER__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `result` and `target` are declarations.
#define DF_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                         \
  if (!result.ok()) return result.status();           \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define DF_JOIN(a, b) DF_JOIN_EXPANDED(a, b)
#define DF_JOIN_EXPANDED(a, b) a##b
