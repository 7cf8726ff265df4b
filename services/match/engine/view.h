#pragma once

#include "absl/strings/string_view.h"
#include "services/match/engine/chain.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/seat_and_tick.h"

namespace darkforest {

// All that a living player knows at the start of a tick. It borrows its text from the match or the
// message that it came from.
struct View {
  TickNumber tick;
  int hp = 0;
  int armor = 0;
  Direction facing = Direction::kRight;
  absl::string_view bag;
  // The lanes, nearest cell first.
  absl::string_view left;
  absl::string_view center;
  absl::string_view right;
  // The player's chain in the tick before; empty if they had none.
  Chain last_chain;
};

}  // namespace darkforest
