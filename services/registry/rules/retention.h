#pragma once

#include <optional>

#include "services/registry/rules/season.h"

// When `keep_replays` prunes old matches.
namespace darkforest::registry {

// Matches that ended before this are past keeping. Unset if the season keeps them all.
std::optional<Instant> KeptSince(const Season& season, Instant now);

// If a step of pruning is due, the `before` for its ReplaysPruned event. A step takes a few hundred
// matches at most. None is due in a freeze or after the end.
std::optional<Instant> NextPruning(const Season& season, Instant now);

}  // namespace darkforest::registry
