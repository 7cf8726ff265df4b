#pragma once

#include "absl/status/statusor.h"
#include "darkforest/v1/analysis.pb.h"
#include "services/match/replay/replay.h"

namespace darkforest {

// What one of the replay's seats saw in a tick, and what came of its chain, in sentences that are
// safe to print. Refuses a tick in which the seat had no view with `no_view`.
absl::StatusOr<v1::SeatTick> SeatTickOf(const Replay& replay, SeatNumber seat, TickNumber tick);

}  // namespace darkforest
