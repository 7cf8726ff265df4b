#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/registry/log/store.h"
#include "services/registry/rules/season_transaction.h"

// When a round opens. A break begins once the last round is over and enough
// players are waiting or have a submitted bot, and the round opens when the break has passed and
// `per_hour` allows. One with a submitted bot also needs a runner.
namespace darkforest::registry {

// How long a player counts as waiting after they were last seen to be.
inline constexpr absl::Duration kStillWaiting = absl::Seconds(60);

// Whether the break is over and nothing else holds the round, as far as the log shows.
bool IsRoundDue(const Season& season, const SeasonRow& row, absl::Time now);

// Begins or cancels the break in `row`, and opens the round if it is due. The season must be
// settled.
absl::Status AdvanceRounds(Store& store, SeasonRow& row, SeasonTransaction& txn);

// Whether a match that is running, or else the next round, is likely to need a runner now.
bool WantsRunner(const Season& season, absl::Time now);

// What the next round waits for, as a sentence, if there is a runner.
std::string WhyNoRound(const Season& season, const SeasonRow& row, absl::Time now);

}  // namespace darkforest::registry
