#include "common/wording/scores.h"

#include <algorithm>

namespace darkforest {

v1::Ranking RankingOfMatches(const v1::SeasonSettings& settings) {
  return settings.ranking() == v1::RANK_BY_RATING ? v1::RANKING_RATING : v1::RANKING_POINTS;
}

int64_t ScoreOf(const v1::Player& player, v1::Ranking ranking) {
  if (ranking == v1::RANKING_RATING) return std::max(player.rating().cautious(), 0);
  return ranking == v1::RANKING_POINTS ? player.points() : player.survived_seconds();
}

}  // namespace darkforest
