#pragma once

#include <cstdint>
#include <vector>

#include "common/base/random.h"
#include "services/registry/rules/season.h"

// Who plays whom in a round.
namespace darkforest::registry {

using Groups = std::vector<std::vector<PlayerNumber>>;

// Shuffles `players` into as few groups as `max_seats` allows, whose sizes differ by one at most.
Groups DrawGroups(std::vector<PlayerNumber> players, uint32_t max_seats, Random& entropy);

// The matches of the next round, by the season's `seating`. Where pairs leave one over, players
// take turns at that. The odd one has a bye, unless a house bot joins them or `min_players` is 1.
Groups SeatRound(const Season& season, std::vector<PlayerNumber> waiting, Random& entropy);

}  // namespace darkforest::registry
