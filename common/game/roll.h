#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "common/base/bytes.h"
#include "common/base/strong_type.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest {

// What the registry must keep to itself until it has been used: its part in a roll, or a match's
// seed. Hashes, which may be shown, are plain Bytes32.
using Secret = StrongType<struct SecretTag, Bytes32>;

// What the registry publishes of a secret before it is used.
Bytes32 Commitment(const Secret& secret);

// The input of a roll, which none of its three sources can choose alone.
Bytes32 MixRandom(const Secret& secret, const Bytes32& entropy, const Bytes32& sequencer_value);

// The outcome of a roll: 0 disqualifies, and any other lies within ±outcome_range.
int32_t Roll(const Bytes32& random, uint64_t nonce, const Address& address,
             const v1::CheckInSettings& settings);

// Checks that `check_in` reveals the secret behind `commitment`, and that its outcome is the roll
// of what it reveals. Fails with `bad_roll`.
absl::Status VerifyRoll(const v1::CheckedIn& check_in, absl::string_view commitment,
                        const Address& address, const v1::CheckInSettings& settings);

}  // namespace darkforest
