#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "services/registry/rating/ratings.h"
#include "services/registry/rules/player.h"

namespace darkforest::registry {

// One seat of a match that is over. A snapshot holds these as they lie in memory.
struct SeatRecord {
  uint32_t match = 0;
  uint32_t round = 0;
  // kNobody for a house bot.
  PlayerNumber player;
  uint32_t score = 0;
  // The ticks that it began alive, and those of them in which it had no chain accepted.
  uint16_t ticks = 0;
  uint16_t missed_ticks = 0;
  // A house bot's place in kHouseBotNames, or the version of a player's submitted bot.
  uint16_t bot = 0;
  // Whether the match was scored before the season's end. It stays set if the match is voided.
  bool in_time = false;
  // Whether the score became the player's points.
  bool awarded = false;
};

// What a player has played. The sums are over the matches that count: those that were scored before
// the season's end, and have not been voided.
struct Career {
  double MeanPoints() const { return matches == 0 ? 0 : static_cast<double>(score) / matches; }

  uint32_t matches = 0;
  uint64_t score = 0;
  uint64_t ticks = 0;
  uint64_t missed_ticks = 0;
  // The latest round in which they met another player, and how many rounds running they then had.
  uint32_t last_round_in_company = 0;
  uint32_t rounds_in_company = 0;
  // Where each of their seats is in Results::seats(), oldest first, whether or not it counts.
  std::vector<uint32_t> seats;
};

// What one version of a submitted bot has scored, in the matches that count.
struct VersionScores {
  double Mean() const { return sum / matches; }
  // The half-width of the mean's 95% interval. It takes two matches.
  double Margin() const;

  uint32_t matches = 0;
  double sum = 0;
  double sum_of_squares = 0;
};

// Who sat in each match that is over and how they did, with the careers and ratings that follow.
// The seats are only ever added to, so a snapshot can read them a few at a time, and it needs
// nothing else. A player who has not played takes no memory here.
class Results {
 public:
  Results() = default;
  // Counts `seats` from the start, but for the matches in `voided`, which is sorted.
  Results(bool is_rated, std::vector<SeatRecord> seats, absl::Span<const uint32_t> voided);

  const std::vector<SeatRecord>& seats() const { return seats_; }
  const Career& CareerOf(PlayerNumber player) const;
  VersionScores ScoresOf(PlayerNumber player, uint32_t version) const;
  // Empty unless the season is ranked by rating.
  const Ratings& ratings() const { return ratings_; }

  // Adds all the seats of one match, and returns the players whose ratings may have changed.
  std::vector<uint32_t> Add(absl::Span<const SeatRecord> match);

  // Counts everything again without the matches in `voided`, which is sorted.
  void Recount(absl::Span<const uint32_t> voided);

 private:
  std::vector<uint32_t> Count(absl::Span<const SeatRecord> match, bool is_voided);

  bool is_rated_ = false;
  std::vector<SeatRecord> seats_;
  absl::flat_hash_map<PlayerNumber, Career> careers_;
  absl::flat_hash_map<std::pair<PlayerNumber, uint32_t>, VersionScores> by_version_;
  Ratings ratings_;
};

}  // namespace darkforest::registry
