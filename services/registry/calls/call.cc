#include "services/registry/calls/call.h"

#include "services/registry/rules/freeze.h"

namespace darkforest::registry {

ReadContext ReadContext::Shown() const {
  if (!season.frozen() || caller.role == v1::ROLE_ADMIN) return *this;
  return {season.at_freeze(), now, freeze_tip, freeze_tip, caller, &season};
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
