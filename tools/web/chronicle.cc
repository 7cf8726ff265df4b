#include "tools/web/chronicle.h"

#include <algorithm>
#include <ranges>

#include "common/base/status.h"
#include "tools/web/feed_line.h"

namespace darkforest::web {
namespace {

using registry::kNobody;
using registry::PlayerNumber;

bool IsDecision(const v1::Event& event) {
  return event.has_banned() || event.has_unbanned() || event.has_points_adjusted() ||
         event.has_match_voided() || event.has_score_voided() || event.has_renamed() ||
         event.has_season_finalised() || event.outage().cause() == v1::OUTAGE_CAUSE_GRANTED;
}

}  // namespace

absl::Status Chronicle::Add(const v1::Event& event) {
  const int64_t start = season_.start().value();
  const int64_t last = season_.last_time().value();
  if (samples_.empty()) {
    if (season_.last_event() > 0 && event.time() >= start) TakeSample(start - 1);
  } else if (last > samples_.back().time && StepOf(event.time()) != StepOf(last)) {
    TakeSample(last);
  }
  DF_RETURN_IF_ERROR(season_.ApplyInBulk(event, {}));
  changes_.resize(season_.roster().size());
  if (IsDecision(event)) decisions_.push_back(FeedLineOf(event));
  return absl::OkStatus();
}

v1::SeasonHistory Chronicle::OfLeaders() {
  season_.Recount();
  v1::SeasonHistory history = Outline(kNobody);
  const registry::Roster& roster = season_.roster();
  (season_.is_rated() ? roster.by_rating() : roster.by_points())
      .VisitFrom(0, [&](PlayerNumber player) {
        AddLine(player, history);
        return history.lines_size() < int{kLeaders};
      });
  return history;
}

absl::StatusOr<v1::SeasonHistory> Chronicle::OfPlayer(PlayerNumber player) {
  season_.Recount();
  if (!season_.roster().Has(player)) {
    return Refusal(absl::StatusCode::kNotFound, "unknown_player", "season ", season_.id(),
                   " has no player ", player.value());
  }
  v1::SeasonHistory history = Outline(player);
  AddLine(player, history);
  return history;
}

int64_t Chronicle::StepOf(int64_t time) const {
  return (time - samples_.front().time + step_seconds_ - 1) / step_seconds_;
}

void Chronicle::TakeSample(int64_t time) {
  season_.Recount();
  samples_.push_back({time, static_cast<uint32_t>(season_.roster().active().size())});
  for (const PlayerNumber player : season_.roster().numbers()) {
    std::vector<Change>& changes = changes_[player.value() - 1];
    const Change before = changes.empty() ? Change() : changes.back();
    const Change now = ScoreNow(player, time);
    if (now.points != before.points || now.rating != before.rating) changes.push_back(now);
  }
  while (samples_.size() >= kMostTimes) Thin();
}

void Chronicle::Thin() {
  step_seconds_ *= 2;
  const auto keep_last_of_each_step = [this](auto& list) {
    const auto same_step = [this](const auto& a, const auto& b) {
      return StepOf(a.time) == StepOf(b.time);
    };
    list.erase(list.begin(), std::unique(list.rbegin(), list.rend(), same_step).base());
  };
  keep_last_of_each_step(samples_);
  for (std::vector<Change>& changes : changes_) keep_last_of_each_step(changes);
}

Chronicle::Change Chronicle::ScoreNow(PlayerNumber player, int64_t time) const {
  return {time, season_.roster()[player].points, season_.roster()[player].rating};
}

v1::SeasonHistory Chronicle::Outline(PlayerNumber player) const {
  v1::SeasonHistory history;
  for (const Sample& sample : samples_) {
    history.add_times(sample.time);
    history.add_still_in(sample.still_in);
  }
  history.add_times(season_.last_time().value());
  history.add_still_in(season_.roster().active().size());
  for (const v1::FeedLine& line : std::views::reverse(decisions_)) {
    if (history.decisions_size() == kMostDecisions) break;
    if (player == kNobody ||
        std::ranges::count(line.pieces(), player.value(), &v1::FeedLine::Piece::player) > 0) {
      v1::FeedLine& shown = *history.add_decisions();
      shown = line;
      for (v1::FeedLine::Piece& piece : *shown.mutable_pieces()) {
        if (piece.player() != 0) piece.clear_text();
      }
    }
  }
  return history;
}

void Chronicle::AddLine(PlayerNumber player, v1::SeasonHistory& history) const {
  v1::SeasonHistory::Line& line = *history.add_lines();
  line.set_player(player.value());
  line.set_address(FormatAddress(season_.roster()[player].address));
  const auto add = [&](const Change& score) {
    line.add_points(score.points);
    if (!season_.is_rated()) return;
    line.add_ratings(score.rating.cautious());
    line.add_estimates(score.rating.estimate);
    line.add_uncertainties(score.rating.uncertainty);
  };
  const std::vector<Change>& changes = changes_[player.value() - 1];
  for (const Sample& sample : samples_) {
    const auto later = std::ranges::upper_bound(changes, sample.time, {}, &Change::time);
    add(later == changes.begin() ? Change() : *(later - 1));
  }
  add(ScoreNow(player, season_.last_time().value()));
}

}  // namespace darkforest::web
