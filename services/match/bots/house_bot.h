#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "services/match/engine/chain.h"
#include "services/match/engine/match_rules.h"
#include "services/match/engine/view.h"

namespace darkforest {

// Plays one seat of one match, knowing only the rules and its own views.
class HouseBot {
 public:
  virtual ~HouseBot() = default;

  // A valid chain, never empty. Views come in order of tick; one may be repeated or missed. A bot
  // learns what it did from `view.last_chain`, so after a takeover it can be shown the earlier
  // views, with its answers thrown away, and carry on.
  virtual Chain Act(const View& view) = 0;
};

// Refuses a name that is not one of kHouseBotNames with `unknown_bot`.
absl::Status CheckHouseBotName(absl::string_view name);

// The bot with that name, if CheckHouseBotName accepts it. The same seed,
// seat and views give the same chains. `seed` may be the match's: the bot gets only a stream of it
// that tells nothing of the board.
absl::StatusOr<std::unique_ptr<HouseBot>> MakeHouseBot(absl::string_view name,
                                                       const MatchRules& rules, const Bytes32& seed,
                                                       SeatNumber seat);

}  // namespace darkforest
