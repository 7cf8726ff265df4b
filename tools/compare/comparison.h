#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "darkforest/v1/authoring.pb.h"
#include "tools/sim/simulation.h"

namespace darkforest {

// Plays each of the simulation's matches twice: as it is, with the new bot in seat 0, and with
// `old_bot` there instead. It stops early once the difference is clear, at a point that does not
// depend on the threads. It keeps no replays, and fails as Simulate does.
absl::StatusOr<v1::Comparison> CompareBots(const Simulation& simulation, const std::string& old_bot,
                                           absl::FunctionRef<void()> on_pair);

}  // namespace darkforest
