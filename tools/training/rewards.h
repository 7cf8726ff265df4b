#pragma once

#include <cstdint>

#include "absl/types/span.h"
#include "services/match/engine/match.h"

namespace darkforest::training {

// What each thing that happens to a seat adds to its reward. The Python package's `Rewards`
// describes them, in this order.
struct Rewards {
  float score = 1;
  float flag = 0;
  float item = 0;
  float hit = 0;
  float kill = 0;
  float death = 0;
  float tick = 0;

  friend bool operator==(const Rewards&, const Rewards&) = default;
};

// Adds what the last tick's events are worth to the first seats, which are those in `by_seat`. It
// leaves out `score` and `tick`.
void AddEventRewards(const Rewards& rewards, const TickEvents& events, absl::Span<float> by_seat);

}  // namespace darkforest::training
