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
// registers. The empty chain stands for none, and is never the result of Parse.
class Chain {
 public:
  // Reads text such as "tl;s0;tu;w". Refuses with `invalid_chain` and a sentence, safe to print,
  // that says what is wrong. A slot too large for 32 bits is read as the largest that fits.
  static absl::StatusOr<Chain> Parse(absl::string_view text, uint32_t max_steps);

  // The same, except that blank text gives the empty chain.
  static absl::StatusOr<Chain> ParseOrNothing(absl::string_view text, uint32_t max_steps);

  // The same as Parse, for a message with either text or steps. The caller judges its tick.
  static absl::StatusOr<Chain> FromProto(const v1::Chain& message, uint32_t max_steps);

  // Each adds a step: Chain().Turn(Direction::kUp).Walk(). Breaking the rules this way is a bug.
  Chain& Turn(Direction way) {
    AddStep(IndexOf(way));
    return *this;
  }
  Chain& Walk() {
    DF_CHECK(!walks());
    walk_index_ = AddStepThatKeepsFacing();
    return *this;
  }
  Chain& Punch() { return Attack(Step::kPunch, 0); }
  Chain& Fire(uint32_t slot) { return Attack(Step::kFire, slot); }

  bool empty() const { return size_ == 0; }
  uint32_t size() const { return size_; }
  Step operator[](uint32_t index) const {
    if (index == walk_index_) return Step::kWalk;
    if (index == attack_index_) return attack_;
    return static_cast<Step>(LastTurnUpTo(index));
  }

  bool walks() const { return walk_index_ != kAbsent; }
  bool attacks() const { return attack_index_ != kAbsent; }
  // The bag slot that Step::kFire fires.
  uint32_t slot() const { return slot_; }
  // Becomes `other`, except that if it fires, it fires this slot.
  void AssignWithSlot(const Chain& other, uint32_t slot) {
    const bool fires = other.attack_ == Step::kFire;
    *this = other;
    slot_ = slot * fires;
  }

  // Which step each is. One that the chain lacks counts as later than any step.
  uint32_t walk_index() const { return walk_index_; }
  uint32_t attack_index() const { return attack_index_; }
  // The way that a player who began the chain with `facing` faces after its first `steps` steps.
  Direction FacingAfter(uint32_t steps, Direction facing) const {
    const uint32_t turns = steps - (walk_index_ < steps) - (attack_index_ < steps);
    return turns == 0 ? facing : static_cast<Direction>(LastTurnUpTo(steps - 1));
  }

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

  uint64_t LastTurnUpTo(uint32_t index) const { return turns_ >> (2 * index) & 3; }

  uint8_t AddStep(uint64_t last_turn) {
    DF_CHECK(size_ < limits::kSteps);
    turns_ |= last_turn << (2 * size_);
    return size_++;
  }
  uint8_t AddStepThatKeepsFacing() { return AddStep(empty() ? 0 : LastTurnUpTo(size_ - 1)); }

  Chain& Attack(Step attack, uint32_t slot) {
    DF_CHECK(!attacks());
    attack_index_ = AddStepThatKeepsFacing();
    attack_ = attack;
    slot_ = slot;
    return *this;
  }

  // Two bits for each step: the direction of the last turn up to it, if there was one.
  uint64_t turns_ = 0;
  uint32_t slot_ = 0;
  uint8_t size_ = 0;
  uint8_t walk_index_ = kAbsent;
  uint8_t attack_index_ = kAbsent;
  Step attack_ = Step::kPunch;
};

}  // namespace darkforest
