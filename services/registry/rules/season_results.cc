// How a season records the result of a match, and takes one back.

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>
#include <vector>

#include "common/game/limits.h"
#include "common/game/settings.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {
namespace {

static_assert(std::max(limits::kTicks, limits::kVersionsPerPlayer) <=
              std::numeric_limits<uint16_t>::max());

void CopyResult(const v1::MatchScored& scored, int seat, SeatRecord& record) {
  const v1::SeatResult& result = scored.result().seats(seat);
  record.score = result.score();
  record.ticks = result.has_death() ? result.death().tick() + 1 : scored.result().ticks();
  if (seat < scored.missed_ticks_size()) record.missed_ticks = scored.missed_ticks(seat);
  record.awarded = std::ranges::any_of(
      scored.awards(), [&](const v1::Award& award) { return PlayerOf(award) == record.player; });
}

}  // namespace

void Season::LoadResults(std::vector<SeatRecord> seats) {
  results_ = Results(is_rated(), std::move(seats), VoidedMatches());
  if (is_rated()) roster_.RankByRating();
}

void Season::RecordResult(const v1::MatchOpened& opened, const v1::MatchScored* scored) {
  std::vector<SeatRecord> seats(
      opened.seats_size(),
      {.match = opened.match(), .round = opened.round(), .in_time = scored != nullptr && !ended()});
  for (int seat = 0; seat < opened.seats_size(); ++seat) {
    SeatRecord& record = seats[seat];
    record.player = PlayerOf(opened.seats(seat));
    record.bot = opened.seats(seat).version();
    if (record.player == kNobody) {
      const absl::string_view name = opened.seats(seat).name();
      record.bot = std::ranges::find(kHouseBotNames, name) - kHouseBotNames.begin();
    }
    if (scored != nullptr) CopyResult(*scored, seat, record);
  }
  for (const uint32_t player : results_.Add(seats)) {
    roster_.SetRating(PlayerNumber(player), results_.ratings().Of(player));
  }
}

void Season::VoidScore(uint32_t match) {
  MatchRecord& record = matches_[match - 1];
  record.state = v1::MATCH_STATE_VOIDED;
  record.closed_event = last_event();
  for (const SeatRecord& seat : SeatsOf(match)) {
    if (!seat.awarded) continue;
    const Instant reached_at = roster_[seat.player].points_reached_at;
    roster_.AddPoints(seat.player, -int64_t{seat.score},
                      reached_at == record.ended_at ? LastAwardTo(seat.player) : reached_at);
  }
  owes_recount_ = true;
}

void Season::Recount() {
  if (!std::exchange(owes_recount_, false)) return;
  results_.Recount(VoidedMatches());
  if (!is_rated()) return;
  for (const PlayerNumber player : roster_.numbers()) {
    roster_.SetRating(player, results_.ratings().Of(player.value()));
  }
  UpdateProvisionalWinner();
}

// The seats are in the order that their matches ended.
absl::Span<const SeatRecord> Season::SeatsOf(uint32_t match) const {
  const auto end_of = [this](const SeatRecord& seat) { return matches_[seat.match - 1].ended_at; };
  const auto is_its = [match](const SeatRecord& seat) { return seat.match == match; };
  const absl::Span<const SeatRecord> seats = results_.seats();
  const auto same_second =
      std::ranges::equal_range(seats, matches_[match - 1].ended_at, {}, end_of);
  const SeatRecord* const first = std::ranges::find_if(same_second, is_its);
  return absl::MakeSpan(first, std::find_if_not(first, same_second.end(), is_its));
}

Instant Season::LastAwardTo(PlayerNumber player) const {
  for (const uint32_t index : std::views::reverse(results_.CareerOf(player).seats)) {
    const SeatRecord& seat = results_.seats()[index];
    const MatchRecord& match = matches_[seat.match - 1];
    if (seat.awarded && match.state == v1::MATCH_STATE_SCORED) return match.ended_at;
  }
  return kNoInstant;
}

std::vector<uint32_t> Season::VoidedMatches() const {
  std::vector<uint32_t> voided;
  for (uint32_t i = 0; i < matches_.size(); ++i) {
    if (matches_[i].state == v1::MATCH_STATE_VOIDED) voided.push_back(i + 1);
  }
  return voided;
}

uint32_t Season::LatestMatchOf(PlayerNumber player, uint32_t at_most) const {
  if (const uint32_t running = MatchOf(player); running != 0 && running <= at_most) return running;
  const std::vector<uint32_t>& seats = results_.CareerOf(player).seats;
  const auto match_at = [this](uint32_t index) { return results_.seats()[index].match; };
  const auto later = std::ranges::upper_bound(seats, at_most, {}, match_at);
  return later == seats.begin() ? 0 : match_at(*(later - 1));
}

}  // namespace darkforest::registry
