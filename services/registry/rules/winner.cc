#include "services/registry/rules/winner.h"

#include <cstddef>
#include <vector>

namespace darkforest::registry {
namespace {

// The player who outlasted all the others, leaving aside those who are banned.
PlayerNumber LastStanding(const Season& season) {
  const Roster& roster = season.roster();
  if (roster.active().size() > 1) return kNobody;
  if (roster.active().size() == 1 && !roster[roster.active()[0]].banned) return roster.active()[0];
  if (!season.ended()) return kNobody;

  std::vector<PlayerNumber> longest;
  roster.out().VisitFrom(0, [&](PlayerNumber player) {
    if (!roster[player].banned) longest.push_back(player);
    return longest.size() < 2;
  });
  const auto survived = [&](size_t place) {
    return place < longest.size() ? roster.Survived(roster[longest[place]], kNoInstant) : 0;
  };
  return survived(0) > survived(1) ? longest[0] : kNobody;
}

}  // namespace

PlayerNumber WinnerOf(const Season& season) {
  const Roster& roster = season.roster();
  if (season.settings().mode() == v1::MODE_LAST_STANDING) return LastStanding(season);
  if (season.is_rated()) {
    const PlayerNumber leader = roster.by_rating().size() > 0 ? roster.by_rating()[0] : kNobody;
    return leader != kNobody && roster[leader].rating.is_rated() ? leader : kNobody;
  }
  if (season.settings().mode() == v1::MODE_ARENA_ONLY && roster.by_points().size() > 0) {
    const PlayerNumber leader = roster.by_points()[0];
    return roster[leader].points > 0 ? leader : kNobody;
  }
  return kNobody;
}

}  // namespace darkforest::registry
