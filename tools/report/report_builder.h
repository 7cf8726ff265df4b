#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "darkforest/v1/analysis.pb.h"
#include "services/match/replay/replay.h"
#include "tools/report/pack_odds.h"

namespace darkforest {

// What one season's replays show of its players: whose packs they pick up, which is how an extra
// account feeds flags to a main one, and what became of their chains. House bots are left out.
class ReportBuilder {
 public:
  // Plays the replay and counts it, unless its match is counted already. One that does not verify
  // or is of another season is refused, and counts for nothing.
  absl::Status Add(const Replay& replay);

  // A flow is unlikely if, among all the pairs that met, chance would give fewer than one like it.
  enum class Flows { kUnlikely, kAll };

  // Lists a flow of packs only if it happened in at least `fewest_matches` matches.
  v1::ConductReport Report(uint32_t fewest_matches, Flows listed = Flows::kAll) const;

 private:
  struct Player {
    v1::ChainCounts chains;
    // Which of the replays added they played in, ascending.
    std::vector<uint32_t> replays;
  };

  uint32_t SharedMatches(uint32_t one, uint32_t other) const;

  uint32_t season_ = 0;
  absl::flat_hash_set<uint32_t> matches_;
  // By the players' numbers.
  absl::btree_map<uint32_t, Player> players_;
  // By the taker's number and the giver's.
  absl::btree_map<std::pair<uint32_t, uint32_t>, v1::PackFlow> flows_;
  // The players who have shared a match, each way round.
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> pairs_;
  PackOdds odds_;
};

}  // namespace darkforest
