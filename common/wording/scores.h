#pragma once

#include <cstdint>

#include "darkforest/v1/registry_service.pb.h"

// What scoreboards outside the registry show.
namespace darkforest {

// The table that a season's matches decide: by rating if it has ratings, and otherwise by points.
v1::Ranking RankingOfMatches(const v1::SeasonSettings& settings);

// What a table is ranked by, as one number: points, seconds survived, or the cautious rating. A
// rating counts as 0 at the least, which is what the unrated at the foot of the table have.
int64_t ScoreOf(const v1::Player& player, v1::Ranking ranking);

}  // namespace darkforest
