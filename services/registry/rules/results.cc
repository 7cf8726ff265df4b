#include "services/registry/rules/results.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/students_t.h"

namespace darkforest::registry {

double VersionScores::Margin() const {
  const double variance = std::max(sum_of_squares - sum * Mean(), 0.0) / (matches - 1);
  return std::sqrt(variance / matches) * StudentsT(matches - 1);
}

Results::Results(bool is_rated, std::vector<SeatRecord> seats, absl::Span<const uint32_t> voided)
    : is_rated_(is_rated), seats_(std::move(seats)) {
  Recount(voided);
}

const Career& Results::CareerOf(PlayerNumber player) const {
  static const auto* const none = new Career;
  const auto found = careers_.find(player);
  return found == careers_.end() ? *none : found->second;
}

VersionScores Results::ScoresOf(PlayerNumber player, uint32_t version) const {
  const auto found = by_version_.find(std::pair(player, version));
  return found == by_version_.end() ? VersionScores() : found->second;
}

std::vector<uint32_t> Results::Add(absl::Span<const SeatRecord> match) {
  seats_.insert(seats_.end(), match.begin(), match.end());
  return Count(absl::MakeSpan(seats_).last(match.size()), /*is_voided=*/false);
}

void Results::Recount(absl::Span<const uint32_t> voided) {
  careers_.clear();
  by_version_.clear();
  ratings_ = {};
  for (absl::Span<const SeatRecord> rest = seats_; !rest.empty();) {
    const uint32_t match = rest.front().match;
    size_t size = 1;
    while (size < rest.size() && rest[size].match == match) ++size;
    Count(rest.first(size), std::ranges::binary_search(voided, match));
    rest.remove_prefix(size);
  }
}

// `match` is a part of `seats_`.
std::vector<uint32_t> Results::Count(absl::Span<const SeatRecord> match, bool is_voided) {
  if (match.empty()) return {};
  const bool counts = match.front().in_time && !is_voided;
  // Players sit before house bots.
  const bool is_company = match.size() > 1 && match[1].player != kNobody;
  for (const SeatRecord& seat : match) {
    if (seat.player == kNobody) continue;
    Career& career = careers_[seat.player];
    career.seats.push_back(&seat - seats_.data());
    if (is_company) {
      if (career.last_round_in_company + 1 != seat.round) career.rounds_in_company = 0;
      career.last_round_in_company = seat.round;
      ++career.rounds_in_company;
    }
    if (!counts) continue;
    ++career.matches;
    career.score += seat.score;
    career.ticks += seat.ticks;
    career.missed_ticks += seat.missed_ticks;
    if (seat.bot == 0) continue;
    VersionScores& scores = by_version_[{seat.player, seat.bot}];
    ++scores.matches;
    scores.sum += seat.score;
    scores.sum_of_squares += static_cast<double>(seat.score) * seat.score;
  }
  if (!counts || !is_rated_) return {};

  std::vector<Ratings::Seat> rated;
  rated.reserve(match.size());
  for (const SeatRecord& seat : match) {
    rated.push_back(seat.player == kNobody
                        ? Ratings::Seat{seat.bot, /*is_house_bot=*/true, seat.score}
                        : Ratings::Seat{seat.player.value(), false, seat.score, seat.bot});
  }
  return ratings_.AddMatch(match.front().round, rated);
}

}  // namespace darkforest::registry
