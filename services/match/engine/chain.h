#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "common/core/check.h"
#include "common/core/limits.h"
#include "services/match/engine/geometry.h"

namespace darkforest {
namespace v1 {
class Chain;
}

// The turns have the numbers of their directions.
enum class Step : uint8_t { kTurnUp, kTurnRight, kTurnDown, kTurnLeft, kWalk, kPunch, kFire };

constexpr bool IsTurn(Step step) { return step < Step::kWalk; }
constexpr Direction DirectionOf(Step turn) { return static_cast<Direction>(turn); }

// What a player does in one tick: steps, with at most one walk and one attack. A small value that
// owns no memory. The empty chain stands for none, and is never the result of parsing.
class Chain {
 public:
  // Reads text such as "tl;s0;tu;w". Refuses with `invalid_chain` and a sentence, safe to print,
  // that says what is wrong. A slot too large for 32 bits is read as the largest that fits.
  static absl::StatusOr<Chain> Parse(absl::string_view text, uint32_t max_steps);

  // The same for a message that holds either text or steps. Its tick is for the caller to judge.
  static absl::StatusOr<Chain> FromProto(const v1::Chain& message, uint32_t max_steps);

  // Each adds a step: Chain().Turn(Direction::kUp).Walk(). Breaking the rules this way is a bug.
  Chain& Turn(Direction way) { return Add(static_cast<Step>(way)); }
  Chain& Walk();
  Chain& Punch();
  Chain& Fire(uint32_t slot);

  bool empty() const { return size_ == 0; }
  absl::Span<const Step> steps() const { return {steps_.data(), size_}; }
  bool walks() const { return walks_; }
  bool attacks() const { return attacks_; }
  // The bag slot that Step::kFire fires.
  uint32_t slot() const { return slot_; }

  // The canonical text: lower case, with no spaces, leading zeros or trailing ";".
  std::string ToText() const;

  friend bool operator==(const Chain&, const Chain&) = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Chain& chain) {
    return Hash::combine(
        std::move(hash), chain.slot_,
        absl::string_view(reinterpret_cast<const char*>(chain.steps_.data()), chain.size_));
  }

 private:
  Chain& Add(Step step) {
    DF_CHECK(size_ < steps_.size());
    steps_[size_++] = step;
    return *this;
  }

  std::array<Step, limits::kSteps> steps_{};
  uint32_t slot_ = 0;
  uint8_t size_ = 0;
  bool walks_ = false;
  bool attacks_ = false;
};

inline Chain& Chain::Walk() {
  DF_CHECK(!walks_);
  walks_ = true;
  return Add(Step::kWalk);
}

inline Chain& Chain::Punch() {
  DF_CHECK(!attacks_);
  attacks_ = true;
  return Add(Step::kPunch);
}

inline Chain& Chain::Fire(uint32_t slot) {
  DF_CHECK(!attacks_);
  attacks_ = true;
  slot_ = slot;
  return Add(Step::kFire);
}

}  // namespace darkforest
