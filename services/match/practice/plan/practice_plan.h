#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "common/game/limits.h"
#include "darkforest/v1/practice.pb.h"
#include "services/match/engine/match_setup.h"

namespace darkforest {

// A checked Practice setup, whose memory can be estimated before its matches are built.
struct PracticePlan {
  // Refuses with `invalid_setup`, `invalid_setting`, `invalid_map` or `unknown_bot`.
  static absl::StatusOr<PracticePlan> From(const v1::PracticeSetup& request,
                                           uint32_t most_seats = limits::kPracticeSeats);

  // The seed of the match at `index`, once that many before it have ended.
  Bytes32 SeedOf(uint32_t index, uint64_t resets) const;

  // An estimate, on the high side, of the memory that its matches take. The work of a step grows no
  // faster.
  size_t Bytes() const;

  // In each match the player's own seats come first, and then the house bots.
  MatchSetup setup;
  uint64_t seed = 0;
  uint32_t matches = 0;
  uint32_t own_seats = 0;
  std::vector<std::string> house_bots;
  bool auto_reset = false;
};

}  // namespace darkforest
