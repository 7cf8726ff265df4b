#include "tools/up/house_bot_player.h"

#include "common/base/status.h"
#include "common/system/entropy.h"
#include "services/match/engine/messages.h"

namespace darkforest {

absl::Status HouseBotPlayer::BeginMatch(const v1::Seated& seated) {
  DF_ASSIGN_OR_RETURN(bot_, MakeHouseBot(name_, MatchRules(seated.settings()), SystemSeed(), {}));
  return absl::OkStatus();
}

std::string HouseBotPlayer::Answer(const v1::View& view) {
  const absl::StatusOr<View> seen = ReadView(view);
  return seen.ok() && bot_ ? bot_->Act(*seen).ToText() : "";
}

}  // namespace darkforest
