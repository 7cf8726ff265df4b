#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/rules/season.h"

// What callers are shown of a season. It reflects only what is recorded, so settle first if
// IsAnythingDue.
namespace darkforest::registry {

// Whether SeasonTransaction::Settle would record an event. It takes constant time.
bool IsAnythingDue(const Season& season, absl::Time now);

// The second up to which active players have survived: the season's time, or its end.
Instant SurvivalTime(const Season& season, absl::Time now);

// The receipt has its season and event, and the caller adds the head.
v1::Season DescribeSeason(const Season& season, absl::Time now);

v1::Player DescribePlayer(const Season& season, PlayerNumber player, absl::Time now);

// Shows `rating` in `view`, which then has none if the player is unrated.
void ShowRating(Rating rating, v1::Player& view);

// From the two events that a MatchRecord names; `closed` is null while the match runs. The caller
// adds the host's address.
v1::Match DescribeMatch(const MatchRecord& record, const v1::Event& opened,
                        const v1::Event* closed);

// The table that the season is won by.
v1::Ranking OwnRanking(const v1::SeasonSettings& settings);

// Where a player stands in that table. `rank` is from 1, and 0 for one who is not in it.
struct Place {
  uint32_t rank = 0;
  uint32_t ranked_players = 0;
};
Place PlaceOf(const Season& season, PlayerNumber player, absl::Time now);

// Every page of a walk shows the places and scores as they were at its first, or is refused with
// `list_moved`. Any page costs the same, plus a sort of the players who have changed since the
// first. A search costs one pass over the names.
absl::StatusOr<v1::ListStandingsResponse> ListStandings(const Season& season,
                                                        const v1::ListStandingsRequest& request,
                                                        absl::Time now);

}  // namespace darkforest::registry
