#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "darkforest/v1/settings.pb.h"
#include "tools/sim/program_options.h"
#include "tools/sim/simulated_match.h"

namespace darkforest {

// A run of matches between one lineup, on the bare engine.
struct Simulation {
  // Those left out take their defaults. The order is always shuffled.
  v1::MatchSettings settings;
  // The bot in each seat.
  std::vector<std::string> lineup;
  uint32_t matches = 1;
  // A match depends on this and on its own number, and not on the thread that plays it.
  uint64_t seed = 1;
  // 0 is one for each core, or just one if there is an exec: program.
  uint32_t threads = 0;
  // The folder to keep replays in, if any.
  std::filesystem::path replays;
  // The number of the first match.
  uint32_t first = 1;
  ProgramOptions programs;
  // The flags of `darkforest sim` that give these settings and programs, each after a space.
  std::string flags;
};

// Plays the matches. `on_match` gets each in order, on any thread. A program that ends or hangs
// fails the run with `bot_failed`. No process of theirs is left, however the run ends.
absl::Status Simulate(const Simulation& simulation,
                      absl::FunctionRef<void(const SimulatedMatch&)> on_match);

// The threads that a pool needs for these bots, if the user asked for `threads`.
uint32_t ThreadsFor(const std::vector<std::string>& bots, uint32_t threads);

// The command line that plays one of the simulation's matches alone.
std::string CommandToRepeat(const MatchPlan& plan, const Simulation& simulation);

// DescribeFailure, followed by that command.
std::string DescribeFailureToRepeat(const MatchPlan& plan, const BotFailure& failure,
                                    const Simulation& simulation);

// Fails with `bot_failed` and those words, for the first program that failed in the match.
absl::Status CheckNoBotFailed(const SimulatedMatch& match, const Simulation& simulation);

// Where the replay of that match goes in `folder`.
std::filesystem::path ReplayPath(const std::filesystem::path& folder, uint32_t match);

}  // namespace darkforest
