// What the referee's decisions do to a season.

#include <memory>
#include <string>

#include "common/game/names.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {
namespace {

// Every description of the season carries this many. The log has them all.
constexpr int kAnnouncementsShown = 5;

}  // namespace

bool Season::IsReturning(PlayerNumber player) const {
  return !has_check_ins() && roster_.Has(player) && !roster_[player].active() &&
         roster_[player].banned == 0;
}

bool Season::CanApplyRuling(const v1::Event& event) const {
  switch (event.kind_case()) {
    case v1::Event::kUnbanned:
      return roster_.banned().contains(PlayerOf(event.unbanned()));
    case v1::Event::kPointsAdjusted:
      return roster_.Has(PlayerOf(event.points_adjusted()));
    case v1::Event::kRenamed:
      return roster_.Has(PlayerOf(event.renamed()));
    default:
      return ended() && !finalised();
  }
}

void Season::ApplyRuling(const v1::Event& event) {
  if (event.has_unbanned()) {
    roster_.SetBanned(PlayerOf(event.unbanned()), false);
    ReinstateIfFree(PlayerOf(event.unbanned()));
  } else if (event.has_points_adjusted()) {
    roster_.AdjustPoints(PlayerOf(event.points_adjusted()), event.points_adjusted().points());
  } else if (event.has_renamed()) {
    // A spare invite for the old name would give its team a second account.
    const std::string old_key = NameKey(event.renamed().old_name());
    absl::erase_if(invites_, [&](const auto& invite) {
      return !invite.second.used && NameKey(invite.second.name) == old_key;
    });
    reserved_names_.Remove(event.renamed().old_name());
    roster_.Rename(PlayerOf(event.renamed()), event.renamed().name());
    *facts_.add_renames() = event;
    if (frozen() && at_freeze().roster().Has(PlayerOf(event.renamed()))) {
      // A name is no result, and one that had to go must not stay on the public's table.
      if (at_freeze_.use_count() > 1) at_freeze_ = std::make_shared<Season>(at_freeze());
      at_freeze_->ApplyRuling(event);
    }
    if (MatchOf(PlayerOf(event.renamed())) != 0) facts_.set_access_revision(last_event());
  } else if (event.has_announced()) {
    auto& shown = *facts_.mutable_announcements();
    if (shown.size() == kAnnouncementsShown) shown.erase(shown.begin());
    *shown.Add() = event;
  } else {
    facts_.set_finalised_at(event.time());
    at_freeze_.reset();
    // A match that was running at the end may still be, and gets its spectators back.
    facts_.set_access_revision(last_event());
  }
}

void Season::ReinstateIfFree(PlayerNumber player) {
  if (IsReturning(player) && MatchOf(player) == 0) roster_.Reinstate(player);
}

}  // namespace darkforest::registry
