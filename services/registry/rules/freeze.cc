#include "services/registry/rules/freeze.h"

#include <utility>

#include "services/registry/rules/refusals.h"
#include "services/registry/rules/views.h"

namespace darkforest::registry {

v1::Season DescribeFrozenSeason(const Season& season, absl::Time now) {
  v1::Season present = DescribeSeason(season, now);
  v1::Season view = DescribeSeason(season.at_freeze(), now);
  *view.mutable_settings() = std::move(*present.mutable_settings());
  *view.mutable_announcements() = present.announcements();
  view.set_state(present.state());
  view.set_ended_at(present.ended_at());
  view.set_paused(present.paused());
  view.set_frozen_at(present.frozen_at());
  return view;
}

v1::Match OwnPartOf(const v1::Match& match, PlayerNumber player) {
  v1::Match view;
  view.set_number(match.number());
  view.set_round(match.round());
  view.set_state(match.state());
  view.set_seed_hash(match.seed_hash());
  view.set_opened_at(match.opened_at());
  view.set_ended_at(match.ended_at());
  view.set_void_reason(match.void_reason());
  for (const v1::Award& award : match.awards()) {
    if (PlayerOf(award) == player) *view.add_awards() = award;
  }
  int own = -1;
  for (int seat = 0; seat < match.seats_size(); ++seat) {
    view.add_seats();
    if (match.has_result()) view.mutable_result()->add_seats();
    if (!match.missed_ticks().empty()) view.add_missed_ticks(0);
    if (PlayerOf(match.seats(seat)) == player) own = seat;
  }
  if (own < 0) return view;
  *view.mutable_seats(own) = match.seats(own);
  if (!match.missed_ticks().empty()) view.set_missed_ticks(own, match.missed_ticks(own));
  if (!match.has_result()) return view;

  const v1::SeatResult& result = match.result().seats(own);
  *view.mutable_result()->mutable_seats(own) = result;
  // When the match ended would tell a player who died how long the others lasted.
  view.mutable_result()->set_ticks(result.has_death() ? result.death().tick() + 1
                                                      : match.result().ticks());
  if (const int killer = static_cast<int>(result.death().killer_seat());
      result.death().has_killer_seat() && killer < match.seats_size()) {
    *view.mutable_seats(killer) = match.seats(killer);
  }
  return view;
}

absl::Status CheckMayPrune(const Season& season) {
  if (!season.frozen()) return absl::OkStatus();
  return NotNow("results_frozen",
                "replays are kept while results are frozen; prune them after `season finalise`");
}

}  // namespace darkforest::registry
