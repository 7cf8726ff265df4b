#include "common/game/roll.h"

#include "common/base/hash.h"
#include "common/base/status.h"

namespace darkforest {
namespace {

// `number` is big-endian.
uint32_t Remainder(const Bytes32& number, uint32_t divisor) {
  uint64_t remainder = 0;
  for (size_t word = 0; word < number.size(); word += 4) {
    for (size_t i = word; i < word + 4; ++i) remainder = remainder << 8 | number[i];
    remainder %= divisor;
  }
  return remainder;
}

template <typename... Pieces>
absl::Status BadRoll(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kDataLoss, "bad_roll", sentence...,
                 "; keep your receipts and tell the organiser");
}

}  // namespace

Bytes32 Commitment(const Secret& secret) { return Keccak256({AsView(secret.value())}); }

Bytes32 MixRandom(const Secret& secret, const Bytes32& entropy, const Bytes32& sequencer_value) {
  return Keccak256({AsView(secret.value()), AsView(entropy), AsView(sequencer_value)});
}

int32_t Roll(const Bytes32& random, uint64_t nonce, const Address& address,
             const v1::CheckInSettings& settings) {
  Bytes32 wide_nonce{};
  for (size_t i = 0; i < sizeof nonce; ++i) wide_nonce[31 - i] = nonce >> (8 * i);
  const Bytes32 rand = Keccak256({AsView(random), AsView(wide_nonce), AsView(address)});
  if (Remainder(rand, settings.precision()) < settings.disqualification_chance()) return 0;
  const auto size = static_cast<int32_t>(Remainder(rand, settings.outcome_range()) + 1);
  const bool bit_128 = (rand[15] & 1) != 0;
  return bit_128 ? size : -size;
}

absl::Status VerifyRoll(const v1::CheckedIn& check_in, absl::string_view commitment,
                        const Address& address, const v1::CheckInSettings& settings) {
  const auto secret = FromBytes(check_in.secret());
  const auto entropy = FromBytes(check_in.entropy());
  const auto sequencer_value = FromBytes(check_in.sequencer_value());
  if (!secret || !entropy || !sequencer_value) {
    return BadRoll("the secret, the entropy and the sequencer's value must have 32 bytes each");
  }
  if (!settings.sequencer() && *sequencer_value != Bytes32{}) {
    return BadRoll("the roll has a sequencer's value, but this season has no sequencer");
  }
  if (AsView(Commitment(Secret(*secret))) != commitment) {
    return BadRoll("the revealed secret is not the one that the registry committed to");
  }
  const int32_t outcome = Roll(MixRandom(Secret(*secret), *entropy, *sequencer_value),
                               check_in.nonce(), address, settings);
  if (outcome != check_in.outcome()) {
    return BadRoll("the outcome is given as ", check_in.outcome(), ", but its inputs roll ",
                   outcome);
  }
  return absl::OkStatus();
}

}  // namespace darkforest
