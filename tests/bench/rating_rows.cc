// How well ratings and points put the house bots in order, and what ratings cost.

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "common/base/random.h"
#include "services/registry/rating/ratings.h"
#include "services/registry/rules/results.h"
#include "tests/bench/bench.h"
#include "tools/sim/simulation.h"

namespace darkforest::bench {
namespace {

// Head to head, each beats the one before.
constexpr std::array kWeakestFirst = {"idle", "wanderer", "gatherer", "gunner", "hunter"};
constexpr uint32_t kOfEachKind = 8;
constexpr uint32_t kEntrants = kWeakestFirst.size() * kOfEachKind;
constexpr int kContestRounds = 30;

// Eight of each house bot, in matches of 300 ticks.
class HouseContest {
 public:
  HouseContest(uint64_t seed, uint32_t seats, bool is_rated)
      : random_(SeedFromNumber(seed)), seats_(seats), is_rated_(is_rated) {
    for (uint32_t player = 0; player < kEntrants; ++player) kinds_[player] = player / kOfEachKind;
  }

  void Play(int rounds) {
    std::vector<uint32_t> players(kEntrants);
    std::iota(players.begin(), players.end(), 0);
    // It knows nobody, and so seats at random.
    const Ratings unrated;
    for (int i = 0; i < rounds; ++i) {
      ++round_;
      const Ratings& seating = is_rated_ ? ratings_ : unrated;
      for (const auto& group : seating.SeatByRating(players, seats_, random_)) PlayMatch(group);
    }
  }

  // A tie counts as half wrong.
  double PercentOfPairsWrong() const {
    double wrong = 0;
    int pairs = 0;
    for (uint32_t better = 0; better < kEntrants; ++better) {
      for (uint32_t worse = 0; worse < kEntrants; ++worse) {
        if (kinds_[better] <= kinds_[worse]) continue;
        ++pairs;
        if (ScoreOf(better) <= ScoreOf(worse)) wrong += ScoreOf(better) < ScoreOf(worse) ? 1 : 0.5;
      }
    }
    return 100 * wrong / pairs;
  }

  // Turns a wanderer into a ninth hunter, and counts its matches until it is among the best nine.
  int MatchesToRecognise() {
    constexpr uint32_t kImproved = kOfEachKind;
    kinds_[kImproved] = kinds_.back();
    for (int matches = 1;; ++matches) {
      Play(1);
      uint32_t ahead = 0;
      for (uint32_t other = 0; other < kEntrants; ++other) {
        if (ScoreOf(other) > ScoreOf(kImproved)) ++ahead;
      }
      if (ahead <= kOfEachKind) return matches;
    }
  }

 private:
  int64_t ScoreOf(uint32_t player) const {
    return is_rated_ ? ratings_.Of(player).cautious() : points_[player];
  }

  void PlayMatch(const std::vector<uint32_t>& players) {
    Simulation simulation = {.seed = random_.NextWord(), .threads = 1};
    simulation.settings.set_ticks(300);
    for (const uint32_t player : players) {
      simulation.lineup.emplace_back(kWeakestFirst[kinds_[player]]);
    }
    std::vector<Ratings::Seat> seats;
    Must(Simulate(simulation, [&](const SimulatedMatch& match) {
      for (const v1::SeatResult& seat : match.result.seats()) {
        seats.push_back({.bot = players[seats.size()], .score = seat.score()});
        points_[seats.back().bot] += seat.score();
      }
    }));
    ratings_.AddMatch(round_, seats);
  }

  Random random_;
  const uint32_t seats_;
  const bool is_rated_;
  uint32_t round_ = 0;
  std::array<uint32_t, kEntrants> kinds_{};
  std::array<int64_t, kEntrants> points_{};
  Ratings ratings_;
};

// What a start or a voided score costs a ladder of 5,000 players after 100,000 matches.
double MillisecondsToRecount(const Options& options) {
  constexpr uint32_t kPlayers = 5000;
  Random random(SeedFromNumber(1));
  std::vector<registry::PlayerNumber> players;
  for (uint32_t number = 1; number <= kPlayers; ++number) players.emplace_back(number);
  std::vector<registry::SeatRecord> seats;
  for (uint32_t seat = 0; seat < 1'000'000; ++seat) {
    if (seat % kPlayers == 0) random.Shuffle(players);
    seats.push_back({.match = seat / 10 + 1,
                     .round = seat / kPlayers + 1,
                     .player = players[seat % kPlayers],
                     .score = random.Below(5),
                     .in_time = true});
  }
  registry::Results results(/*is_rated=*/true, std::move(seats), {});
  return 1000 / PerCpuSecond(options, [&] {
           results.Recount({});
           return 1;
         });
}

}  // namespace

Rows MeasureRatings(const Options& options) {
  const int seeds = options.quick ? 2 : 10;
  double by_rating = 0;
  double by_points = 0;
  double by_points_of_20 = 0;
  std::vector<double> matches_to_recognise;
  for (int seed = 1; seed <= seeds; ++seed) {
    const auto played = [seed](uint32_t seats, bool is_rated) {
      HouseContest contest(seed, seats, is_rated);
      contest.Play(kContestRounds);
      return contest;
    };
    HouseContest ladder = played(10, true);
    by_rating += ladder.PercentOfPairsWrong() / seeds;
    by_points += played(10, false).PercentOfPairsWrong() / seeds;
    by_points_of_20 += played(20, false).PercentOfPairsWrong() / seeds;
    matches_to_recognise.push_back(ladder.MatchesToRecognise());
  }
  return {{"ratings",
           {{"percent_wrong", by_rating},
            {"by_points", by_points},
            {"by_points_with_20_seats", by_points_of_20},
            {"matches_to_recognise", Median(matches_to_recognise)},
            {"recount_ms", MillisecondsToRecount(options)}}}};
}

}  // namespace darkforest::bench
