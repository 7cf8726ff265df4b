#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "common/base/random.h"
#include "services/registry/rating/rating.h"
#include "services/registry/rating/skill.h"

namespace darkforest {

// The ratings of a field of bots that play in rounds. They depend only on the matches that were
// added and on their order, and have the same digits on every machine. Callers number the players,
// and apart from them the kinds of house bot, as they like.
class Ratings {
 public:
  struct Seat {
    // A player, or a kind of house bot, which may have several seats.
    uint32_t bot = 0;
    bool is_house_bot = false;
    uint32_t score = 0;
    // Which of a player's bots it is. A change makes their rating less sure.
    uint16_t version = 0;
  };

  // Takes in a match of `round`, which must not be before the round of the last one. Returns the
  // players whose ratings may have changed, among whom are any who have been away.
  //
  // A match rates nobody unless it has two players and someone scored.
  std::vector<uint32_t> AddMatch(uint32_t round, absl::Span<const Seat> seats);

  Rating Of(uint32_t player) const;

  // Splits `players` into as few matches as `max_seats` allows, whose sizes differ by one at most.
  // Each meets those of about their own rating, and the less sure that is, the further they stray.
  std::vector<std::vector<uint32_t>> SeatByRating(absl::Span<const uint32_t> players,
                                                  uint32_t max_seats, Random& entropy) const;

 private:
  struct RatedPlayer {
    Skill skill;
    uint32_t last_period = 0;
    uint16_t version = 0;
    // For how many more matches that version counts as new.
    uint16_t unsure_matches = 0;
  };

  void EndRound(std::vector<uint32_t>& changed);

  absl::flat_hash_map<uint32_t, RatedPlayer> players_;
  absl::flat_hash_map<uint32_t, Skill> house_bots_;
  uint32_t round_ = 0;
  uint64_t seats_in_round_ = 0;
  // A period is as many whole rounds as it takes to seat as many players as are rated. Absence is
  // counted in periods, so it costs less the more of the field shares it.
  uint32_t period_ = 0;
  uint64_t seats_in_period_ = 0;
};

}  // namespace darkforest
