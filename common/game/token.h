#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "common/base/random.h"

namespace darkforest {

// A new bearer token: 256 random bits as 64 hex digits.
std::string DrawToken(Random& entropy);

// What is stored in place of a token: SHA-256 of its 32 bytes. Refuses text that is not a token
// with `invalid_token`, and never repeats that text.
absl::StatusOr<Bytes32> HashToken(absl::string_view token);

// A new invite code that is easy to type, such as "K7QM-2XRT-9FHD-W4CB".
std::string DrawInviteCode(Random& entropy);

// What is stored in place of a code. Letter case, dashes and spaces don't matter. Refuses a code
// too short to be safe with `invalid_invite`.
absl::StatusOr<Bytes32> HashInviteCode(absl::string_view code);

}  // namespace darkforest
