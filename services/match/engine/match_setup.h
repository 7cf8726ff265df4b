#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "common/game/map.h"
#include "common/game/rules_version.h"
#include "darkforest/v1/settings.pb.h"
#include "services/match/engine/board.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/match_rules.h"

namespace darkforest {

// The independent streams of a match's seed. Replays rely on these numbers.
inline constexpr uint64_t kPlacementStream = 0;
inline constexpr uint64_t kOrderStream = 1;
inline constexpr uint64_t kFirstHouseBotStream = 2;

// Where everything stands before tick 0, on distinct ground cells.
struct Placement {
  std::vector<std::pair<Position, char>> items;
  // By seat.
  std::vector<Position> spawns;
};

// Settings checked and worked out once, for any number of matches, on any threads.
class MatchSetup {
 public:
  // Settings that are left out take their defaults. Refuses as CompleteMatchSettings does.
  static absl::StatusOr<MatchSetup> Compile(const v1::MatchSettings& settings, uint32_t seats,
                                            uint32_t version = kRulesVersion);

  // With every default filled in.
  const v1::MatchSettings& settings() const { return settings_; }
  const MatchRules& rules() const { return rules_; }
  uint32_t seats() const { return seats_; }
  // The board with nothing on it.
  const Board& terrain() const { return terrain_; }

  // Draws every item's and player's cell uniformly. A seed gives the same cells in every release.
  Placement Place(const Bytes32& seed) const;
  // The same, into memory that is used again. It also puts them on `board`, which must be bare.
  void Place(const Bytes32& seed, Placement& placement, Board& board) const;

 private:
  MatchSetup(v1::MatchSettings settings, const Map& map, uint32_t seats);

  v1::MatchSettings settings_;
  MatchRules rules_;
  uint32_t seats_;
  Board terrain_;
  std::vector<Position> ground_;
  // The letter of each item but the foil, in the order that they are placed.
  std::string items_;
};

}  // namespace darkforest
