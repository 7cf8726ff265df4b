#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/check.h"
#include "common/game/limits.h"
#include "services/match/engine/geometry.h"

namespace darkforest {
namespace v1 {
class Chain;
}

// The turns have the numbers of their directions.
enum class Step : uint8_t { kTurnUp, kTurnRight, kTurnDown, kTurnLeft, kWalk, kPunch, kFire };

constexpr bool IsTurn(Step step) { return step < Step::kWalk; }
constexpr Direction DirectionOf(Step turn) { return static_cast<Direction>(turn); }

// What a player does in one tick: steps, with at most one walk and one attack. It fits in two
// registers. The empty chain stands for none, and is never the result of parsing.
class Chain {
 public:
  // Reads text such as "tl;s0;tu;w". Refuses with `invalid_chain` and a sentence, safe to print,
  // that says what is wrong. A slot too large for 32 bits is read as the largest that fits.
  static absl::StatusOr<Chain> Parse(absl::string_view text, uint32_t max_steps);

  // The same for a message that holds either text or steps. Its tick is for the caller to judge.
  static absl::StatusOr<Chain> FromProto(const v1::Chain& message, uint32_t max_steps);

  // Each adds a step: Chain().Turn(Direction::kUp).Walk(). Breaking the rules this way is a bug.
  Chain& Turn(Direction way) {
    const uint8_t index = AddStep();
    turns_ |= static_cast<uint64_t>(way) << (2 * index);
    return *this;
  }
  Chain& Walk() {
    DF_CHECK(!walks());
    walk_index_ = AddStep();
    return *this;
  }
  Chain& Punch() { return Attack(Step::kPunch, 0); }
  Chain& Fire(uint32_t slot) { return Attack(Step::kFire, slot); }

  bool empty() const { return size_ == 0; }
  uint32_t size() const { return size_; }
  Step operator[](uint32_t index) const {
    if (index == walk_index_) return Step::kWalk;
    if (index == attack_index_) return attack_;
    return static_cast<Step>((turns_ >> (2 * index)) & 3);
  }

  bool walks() const { return walk_index_ != kAbsent; }
  bool attacks() const { return attack_index_ != kAbsent; }
  // The bag slot that Step::kFire fires.
  uint32_t slot() const { return slot_; }

  // The canonical text: lower case, with no spaces, leading zeros or trailing ";".
  std::string ToText() const;

  friend bool operator==(const Chain&, const Chain&) = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Chain& chain) {
    return Hash::combine(std::move(hash), std::bit_cast<std::array<uint64_t, 2>>(chain));
  }

 private:
  static constexpr uint8_t kAbsent = limits::kSteps;
  static_assert(2 * limits::kSteps <= 64);

  uint8_t AddStep() {
    DF_CHECK(size_ < limits::kSteps);
    return size_++;
  }

  Chain& Attack(Step attack, uint32_t slot) {
    DF_CHECK(!attacks());
    attack_index_ = AddStep();
    attack_ = attack;
    slot_ = slot;
    return *this;
  }

  // Two bits for each step: its direction, if it is a turn.
  uint64_t turns_ = 0;
  uint32_t slot_ = 0;
  uint8_t size_ = 0;
  uint8_t walk_index_ = kAbsent;
  uint8_t attack_index_ = kAbsent;
  Step attack_ = Step::kPunch;
};

}  // namespace darkforest
