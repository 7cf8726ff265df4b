#pragma once

#include <string>

#include "absl/time/time.h"
#include "darkforest/v1/settings.pb.h"

// What `darkforest season init` starts an organiser from.
namespace darkforest {

// A game of Adrift under the rules' defaults, but in shuffled order and with a funded treasury.
v1::SeasonSettings AdriftTemplate(absl::Time now);

// Two days of short matches for points, in shuffled order. Each has ten seats, and house bots that
// shoot back take the empty ones, so a flag is about as hard to get however many are online.
v1::SeasonSettings CtfTemplate(absl::Time now);

// The same matches without an end, ranked and seated by rating.
v1::SeasonSettings LadderTemplate(absl::Time now);

// A commented season file with every key that matters in the mode of `settings`, which must be
// complete. Its times are written as spans from `now`, and its map is the built-in one.
std::string FormatSeasonFile(const v1::SeasonSettings& settings, absl::Time now);

}  // namespace darkforest
