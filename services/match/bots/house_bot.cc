#include "services/match/bots/house_bot.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "common/base/check.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/settings.h"
#include "services/match/bots/gatherer.h"
#include "services/match/bots/hunter.h"
#include "services/match/bots/simple_bots.h"
#include "services/match/engine/match_setup.h"

namespace darkforest {

absl::Status CheckHouseBotName(absl::string_view name) {
  if (std::ranges::count(kHouseBotNames, name) > 0) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "unknown_bot", "\"", Printable(name),
                 "\" is not a house bot; use ", absl::StrJoin(kHouseBotNames, ", "));
}

absl::StatusOr<std::unique_ptr<HouseBot>> MakeHouseBot(absl::string_view name,
                                                       const MatchRules& rules, const Bytes32& seed,
                                                       SeatNumber seat) {
  DF_RETURN_IF_ERROR(CheckHouseBotName(name));
  Random random(seed, kFirstHouseBotStream + seat.value());
  if (name == "idle") return std::make_unique<bots::Idle>();
  if (name == "wanderer") return std::make_unique<bots::Wanderer>(rules, std::move(random));
  if (name == "gunner") return std::make_unique<bots::Gunner>(rules, std::move(random));
  if (name == "gatherer") return std::make_unique<bots::Gatherer>(rules);
  DF_CHECK(name == "hunter");
  return std::make_unique<bots::Hunter>(rules);
}

}  // namespace darkforest
