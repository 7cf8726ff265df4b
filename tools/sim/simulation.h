#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "darkforest/v1/game.pb.h"
#include "darkforest/v1/settings.pb.h"
#include "services/match/engine/geometry.h"

namespace darkforest {

// Matches between house bots, on the bare engine.
struct Simulation {
  // Those left out take their defaults. The order is always shuffled.
  v1::MatchSettings settings;
  // The bot in each seat.
  std::vector<std::string> lineup;
  uint32_t matches = 1;
  // A match depends on this and on its own number, and not on the thread that plays it.
  uint64_t seed = 1;
  // 0 is one for each core.
  uint32_t threads = 0;
  // The folder to keep replays in, if any.
  std::filesystem::path replays;
};

struct SimulatedMatch {
  // From 1.
  uint32_t number = 0;
  // By seat.
  std::vector<Position> spawns;
  v1::MatchResult result;
};

// Plays the matches. `on_match` gets each as it ends: one at a time, in any order, on any thread.
absl::Status Simulate(const Simulation& simulation,
                      absl::FunctionRef<void(const SimulatedMatch&)> on_match);

// Where the replay of that match goes in `folder`.
std::filesystem::path ReplayPath(const std::filesystem::path& folder, uint32_t match);

}  // namespace darkforest
