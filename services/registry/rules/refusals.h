#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"

// The kinds of refusal that the rules give.
namespace darkforest::registry {

// The request makes sense, but not as the season stands.
template <typename... Pieces>
absl::Status NotNow(absl::string_view reason, const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kFailedPrecondition, reason, sentence...);
}

// The request could never succeed.
template <typename... Pieces>
absl::Status Invalid(absl::string_view reason, const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, reason, sentence...);
}

// Something that must be unique is not.
template <typename... Pieces>
absl::Status Taken(absl::string_view reason, const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kAlreadyExists, reason, sentence...);
}

// What the request names is not there.
template <typename... Pieces>
absl::Status Unknown(absl::string_view reason, const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kNotFound, reason, sentence...);
}

inline absl::Status SecretWasReplaced() {
  return NotNow("wrong_nonce",
                "the registry has restarted, so you have a new secret and nonce, and nothing was "
                "rolled; read them again, and check in with new entropy");
}

inline absl::Status SeasonHasEnded() {
  return NotNow("ended", "the season has ended; see its standings");
}

// Refuses free text of more than `most` characters.
inline absl::Status CheckLength(absl::string_view field, absl::string_view text,
                                size_t most = limits::kReasonLength) {
  if (FirstCharacters(text, most).size() == text.size()) return absl::OkStatus();
  return Invalid("too_long", field, " has at most ", most, " characters; shorten it");
}

}  // namespace darkforest::registry
