#include "services/registry/calls/call.h"

#include "services/registry/rules/freeze.h"

namespace darkforest::registry {

ReadContext ReadContext::Shown() const {
  if (!season.frozen() || caller.role == v1::ROLE_ADMIN) return *this;
  return {season.at_freeze(), now, freeze_tip, freeze_tip, row, caller, &season};
}

const Season& ReadContext::SeasonAbout(const std::string& name) const {
  if (behind_freeze == nullptr || caller.player == kNobody) return season;
  const bool is_own =
      name.empty() || FindPlayer(*behind_freeze, name).value_or(kNobody) == caller.player;
  return is_own ? *behind_freeze : season;
}

absl::StatusOr<PlayerNumber> ReadContext::PlayerMeant(const std::string& name) const {
  if (!name.empty()) return FindPlayer(SeasonAbout(name), name);
  if (caller.player != kNobody) return caller.player;
  return Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                 "name a player, or send the token of a player of season ", season.id());
}

// A later head would let anyone test guesses at the events behind it, such as who has won.
v1::Receipt ReadContext::Receipt() const {
  v1::Receipt receipt = ReceiptFor(season.id(), Shown().tip);
  receipt.set_season_created_at(season.facts().created_at());
  return receipt;
}

v1::Season ReadContext::Describe() const {
  const Season* const hidden = Shown().behind_freeze;
  v1::Season described =
      hidden != nullptr ? DescribeFrozenSeason(*hidden, now) : DescribeSeason(season, now);
  *described.mutable_head() = Receipt();
  return described;
}

}  // namespace darkforest::registry
