#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "tools/sim/simulation.h"

namespace darkforest {

// Whether any seat is a program, so that the simulation needs SimulatePrograms.
bool HasPrograms(const Simulation& simulation);

// Plays a simulation whose lineup has programs in it. Each runs unchanged, as a player of a private
// lockstep season that is seeded, in memory and without breaks, and finds its place in the usual
// environment variables. `on_match` gets each result in turn, with the seats in the lineup's order.
//
// A program that ends, or gives no valid chain for `patience`, fails the run with `bot_failed` and
// the last of what it printed. No process of theirs is left, however the run ends.
absl::Status SimulatePrograms(const Simulation& simulation, absl::Duration patience,
                              absl::FunctionRef<void(const v1::MatchResult&)> on_match);

}  // namespace darkforest
