#include "services/registry/rating/ratings.h"

#include <algorithm>
#include <utility>

namespace darkforest {
namespace {

// A new version widens the uncertainty that is shown, by less with each of its first matches. It
// must not make the estimate move faster: an author could then submit again after each run of bad
// luck, and stop after a good one. A bot that has really changed shows it by its trend.
constexpr uint16_t kUnsureMatches = 15;
constexpr int kUncertaintyPerUnsureMatch = 3;

}  // namespace

std::vector<uint32_t> Ratings::AddMatch(uint32_t round, absl::Span<const Seat> seats) {
  std::vector<uint32_t> changed;
  if (std::ranges::count(seats, false, &Seat::is_house_bot) < 2) return changed;
  if (std::exchange(round_, round) != round) EndRound(changed);
  const bool has_score =
      std::ranges::any_of(seats, [](const Seat& seat) { return seat.score > 0; });

  // Everyone is entered first, since an insertion moves the others.
  for (const Seat& seat : seats) {
    if (seat.is_house_bot) {
      house_bots_.try_emplace(seat.bot);
    } else if (has_score || players_.contains(seat.bot)) {
      players_[seat.bot].last_period = period_;
      ++seats_in_round_;
    }
  }
  if (!has_score) return changed;

  std::vector<SkillInMatch> bots;
  bots.reserve(seats.size());
  for (const Seat& seat : seats) {
    Skill* skill = seat.is_house_bot ? &house_bots_.at(seat.bot) : &players_.at(seat.bot).skill;
    auto bot =
        seat.is_house_bot ? std::ranges::find(bots, skill, &SkillInMatch::skill) : bots.end();
    if (bot == bots.end())
      bot = bots.insert(bot, {.skill = skill, .is_house_bot = seat.is_house_bot, .seats = 0});
    ++bot->seats;
    bot->score += seat.score;
    if (seat.is_house_bot) continue;
    changed.push_back(seat.bot);
    RatedPlayer& player = players_.at(seat.bot);
    if (player.unsure_matches > 0) --player.unsure_matches;
    if (std::exchange(player.version, seat.version) != seat.version) {
      player.unsure_matches = kUnsureMatches;
    }
  }
  LearnFromMatch(bots);
  return changed;
}

void Ratings::EndRound(std::vector<uint32_t>& changed) {
  // A few who play on through the night must cost the sleepers nothing.
  constexpr uint64_t kCrowd = 10;
  const uint64_t seated = std::exchange(seats_in_round_, 0);
  if (seated < kCrowd && 2 * seated <= players_.size()) return;
  seats_in_period_ += seated;
  if (seats_in_period_ < players_.size()) return;
  const auto matches_each = static_cast<int64_t>(seats_in_period_ / players_.size());
  for (auto& [number, player] : players_) {
    if (player.last_period == period_) continue;
    LearnFromAbsence(player.skill, matches_each);
    changed.push_back(number);
  }
  std::ranges::sort(changed);
  ++period_;
  seats_in_period_ %= players_.size();
}

Rating Ratings::Of(uint32_t player) const {
  const auto found = players_.find(player);
  if (found == players_.end()) return {};
  Rating rating = RatingOf(found->second.skill);
  rating.uncertainty = static_cast<int16_t>(rating.uncertainty + kUncertaintyPerUnsureMatch *
                                                                     found->second.unsure_matches);
  return rating;
}

std::vector<std::vector<uint32_t>> Ratings::SeatByRating(absl::Span<const uint32_t> players,
                                                         uint32_t max_seats,
                                                         Random& entropy) const {
  std::vector<std::pair<int64_t, uint32_t>> drawn;
  drawn.reserve(players.size());
  for (const uint32_t player : players) {
    const auto found = players_.find(player);
    drawn.emplace_back(DrawSkill(found == players_.end() ? Skill() : found->second.skill, entropy),
                       player);
  }
  std::ranges::sort(drawn);
  std::vector<std::vector<uint32_t>> groups((drawn.size() + max_seats - 1) / max_seats);
  for (size_t i = 0; i < drawn.size(); ++i) {
    groups[i * groups.size() / drawn.size()].push_back(drawn[i].second);
  }
  return groups;
}

}  // namespace darkforest
