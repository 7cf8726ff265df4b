#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "darkforest/v1/authoring.pb.h"
#include "tools/sim/simulation.h"

namespace darkforest {

// Each hang holds up its round for the programs' patience, so a bot is withdrawn after this many.
inline constexpr uint32_t kHangsToWithdraw = 3;

// Rates the bots of the simulation's lineup, which may be any number, as a season would. Its
// `matches` are rounds, each of which seats every bot by its rating in a match of up to `seats`.
// `on_match` gets each match in order, with its round, on any thread.
//
// A bot that cannot be built, crashes or hangs is in the report, and the others play on. Refuses
// with `too_few_bots` unless two can be built. Each `first_failure` is not yet safe to print.
absl::StatusOr<v1::TournamentReport> PlayTournament(
    const Simulation& simulation, uint32_t seats,
    absl::FunctionRef<void(const SimulatedMatch&, uint32_t round)> on_match);

}  // namespace darkforest
