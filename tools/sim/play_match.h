#pragma once

#include <stop_token>

#include "absl/status/statusor.h"
#include "services/match/engine/match_setup.h"
#include "tools/sim/program_shelf.h"
#include "tools/sim/simulated_match.h"

namespace darkforest {

// Plays one match on the bare engine and on this thread, with programs from `shelf`. After `stop`
// it gives up at the next tick, with kCancelled.
absl::StatusOr<SimulatedMatch> PlayMatch(MatchPlan plan, const MatchSetup& setup,
                                         ProgramShelf& shelf, const std::stop_token& stop);

}  // namespace darkforest
