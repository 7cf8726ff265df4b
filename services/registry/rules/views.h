#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/rules/season.h"

// What callers are shown of a season. It reflects only what is recorded, so settle first if
// IsAnythingDue.
namespace darkforest::registry {

// Whether SeasonTransaction::Settle would record an event. It takes constant time.
bool IsAnythingDue(const Season& season, absl::Time now);

// The second up to which active players have survived: the season's time, or its end.
int64_t SurvivalTime(const Season& season, absl::Time now);

// The receipt has its season and event, and the caller adds the head.
v1::Season DescribeSeason(const Season& season, absl::Time now);

v1::Player DescribePlayer(const Season& season, PlayerNumber player, absl::Time now);

// From the two events that a MatchRecord names; `closed` is null while the match runs. The caller
// adds the host's address.
v1::Match DescribeMatch(const MatchRecord& record, const v1::Event& opened,
                        const v1::Event* closed);

// Every page of a walk shows the places and scores as they were at its first, or is refused with
// `list_moved`. Any page costs the same, plus a sort of the players who have changed since the
// first. A search costs one pass over the names.
absl::StatusOr<v1::ListStandingsResponse> ListStandings(const Season& season,
                                                        const v1::ListStandingsRequest& request,
                                                        absl::Time now);

// Refuses with `unknown_player`.
absl::StatusOr<PlayerNumber> FindPlayer(const Season& season, absl::string_view name_or_address);

// Whose a token is in this season; ROLE_UNSPECIFIED if nobody's.
struct TokenHolder {
  v1::Role role = v1::ROLE_UNSPECIFIED;
  PlayerNumber player = 0;
};
TokenHolder FindToken(const Season& season, const Bytes32& token_hash);

// Refuses with `token_in_use` a token that the season has or had.
absl::Status CheckTokenIsNew(const Season& season, const Bytes32& token_hash);

// Its revision is facts().access_revision(). The caller adds the admin to the watchers.
v1::MatchAccess AccessTo(const Season& season, const v1::RunningMatch& match);

}  // namespace darkforest::registry
