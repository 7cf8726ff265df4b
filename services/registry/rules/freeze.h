#pragma once

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/rules/season.h"

// All that is shown of a frozen season beyond Season::at_freeze(). Each view here starts from
// nothing or from that copy, and names what it adds, so a new field stays hidden until it is named.
namespace darkforest::registry {

// The season as at its freeze, with its present settings, state and announcements.
v1::Season DescribeFrozenSeason(const Season& season, absl::Time now);

// What `player` may know of their own match: their seat, their result and who killed them. The
// other seats keep their places, and are empty.
v1::Match OwnPartOf(const v1::Match& match, PlayerNumber player);

// Refuses with `results_frozen`, since the public's export would lack the event that explains why
// its replays are gone.
absl::Status CheckMayPrune(const Season& season);

}  // namespace darkforest::registry
