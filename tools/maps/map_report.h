#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "darkforest/v1/analysis.pb.h"
#include "darkforest/v1/settings.pb.h"
#include "tools/sim/simulation.h"

namespace darkforest {

// All of a report on the map in `settings` but its start effect. Settings that are left out take
// their defaults. Refuses a map with no room for the items and one player with `invalid_map`.
absl::StatusOr<v1::MapReport> ReportOnMap(const v1::MatchSettings& settings);

// Plays one or more matches of identical bots, and sees how their scores go with their
// starting cells. `on_match` is called after each match, one call at a time.
absl::StatusOr<v1::StartEffect> MeasureStartEffect(const Simulation& simulation,
                                                   absl::FunctionRef<void()> on_match);

}  // namespace darkforest
