#include "services/registry/rules/views.h"

#include <string>

#include "services/registry/rules/due.h"

namespace darkforest::registry {

bool IsAnythingDue(const Season& season, absl::Time now) {
  const Instant second = InstantOf(now);
  return NextDue(season, SeasonTime(season, second), second).has_value();
}

Instant SurvivalTime(const Season& season, absl::Time now) {
  if (season.is_frozen_copy()) return season.last_time();
  return season.ended() ? Instant(season.facts().ended_at()) : SeasonTime(season, InstantOf(now));
}

v1::Season DescribeSeason(const Season& season, absl::Time now) {
  const v1::SeasonFacts& facts = season.facts();
  const Roster& roster = season.roster();
  v1::Season view;
  view.set_id(season.id());
  *view.mutable_settings() = season.settings();
  if (season.ended()) {
    view.set_state(v1::SEASON_STATE_ENDED);
  } else {
    const bool started = SurvivalTime(season, now) >= season.start();
    view.set_state(started ? v1::SEASON_STATE_RUNNING : v1::SEASON_STATE_UPCOMING);
    if (const auto deadline = roster.FirstDeadline())
      view.set_next_deadline(deadline->time.value());
  }
  view.set_players(roster.size());
  view.set_active_players(roster.active().size());
  view.set_treasury(facts.treasury());
  view.set_ended_at(facts.ended_at());
  view.set_finalised_at(facts.finalised_at());
  *view.mutable_announcements() = facts.announcements();
  if (season.winner() != kNobody) view.set_winner(std::string(roster.NameOf(season.winner())));
  if (season.frozen()) view.set_frozen_at(season.at_freeze().last_time().value());
  view.set_rules_version(season.rules_version());
  view.set_paused(facts.paused());
  view.set_rounds(facts.rounds());
  view.set_matches(season.matches().size());
  view.mutable_head()->set_season(season.id());
  view.mutable_head()->set_event(season.last_event());
  view.set_now(absl::ToUnixSeconds(now));
  return view;
}

v1::Player DescribePlayer(const Season& season, PlayerNumber player, absl::Time now) {
  const Player& record = season.roster()[player];
  v1::Player view;
  view.set_number(player.value());
  view.set_name(std::string(season.roster().NameOf(player)));
  view.set_address(FormatAddress(record.address));
  view.set_active(record.active());
  if (record.deadline != kNoInstant && !season.ended()) {
    view.set_deadline(record.deadline.value());
    view.set_grace_opens_at(record.deadline.value() - season.settings().check_in().grace_seconds());
  }
  view.set_nonce(record.nonce);
  view.set_commitment(AsString(record.commitment));
  view.set_early_streak(record.early_streak);
  view.set_reward(record.reward);
  view.set_points(record.points);
  view.set_registered_at(record.registered_at.value());
  view.set_survived_seconds(season.roster().Survived(record, SurvivalTime(season, now)));
  view.set_out_at(record.out_at.value());
  view.set_out_cause(record.out_cause);
  view.set_banned(record.banned != 0);
  if (record.ctfd_user != 0) {
    view.mutable_ctfd()->set_user_id(record.ctfd_user);
    view.mutable_ctfd()->set_team_id(record.ctfd_team);
  }
  // The audit compares whole pages of standings, and those of version 1 were stored without these.
  if (season.rules_version() >= 2) {
    const Career& career = season.results().CareerOf(player);
    view.set_matches(career.matches);
    view.set_mean_points(career.MeanPoints());
  }
  view.set_version(season.versions().Of(player).playing);
  ShowRating(record.rating, view);
  return view;
}

void ShowRating(Rating rating, v1::Player& view) {
  if (!rating.is_rated()) return view.clear_rating();
  view.mutable_rating()->set_estimate(rating.estimate);
  view.mutable_rating()->set_uncertainty(rating.uncertainty);
  view.mutable_rating()->set_cautious(rating.cautious());
}

v1::Match DescribeMatch(const MatchRecord& record, const v1::Event& opened,
                        const v1::Event* closed) {
  const v1::MatchOpened& match = opened.match_opened();
  v1::Match view;
  view.set_number(match.match());
  view.set_round(match.round());
  view.set_state(v1::MATCH_STATE_RUNNING);
  *view.mutable_seats() = match.seats();
  view.set_seed_hash(match.seed_hash());
  view.set_opened_at(opened.time());
  if (closed == nullptr) return view;

  view.set_ended_at(record.ended_at.value());
  view.set_has_replay(record.has_replay != 0);
  if (closed->has_match_scored()) {
    view.set_state(v1::MATCH_STATE_SCORED);
    *view.mutable_result() = closed->match_scored().result();
    *view.mutable_awards() = closed->match_scored().awards();
    *view.mutable_missed_ticks() = closed->match_scored().missed_ticks();
  } else {
    view.set_state(v1::MATCH_STATE_VOIDED);
    view.set_void_reason(closed->has_score_voided() ? closed->score_voided().reason()
                                                    : closed->match_voided().reason());
  }
  return view;
}

}  // namespace darkforest::registry
