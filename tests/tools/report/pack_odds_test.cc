#include "tools/report/pack_odds.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "common/base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

constexpr uint32_t kOddsPlayers = 20;
constexpr uint32_t kFeeder = 19;
constexpr uint32_t kFed = 20;

// Matches of ten seats, in which players 1 to 4 are ten times as good at getting packs.
PackOdds SeasonOfPacks(bool with_feeding) {
  Random random(SeedFromNumber(1));
  std::vector<uint32_t> players(kOddsPlayers);
  std::iota(players.begin(), players.end(), 1);
  PackOdds odds;
  for (int match = 0; match < 59; ++match) {
    random.Shuffle(players);
    for (int seat = 0; seat < 10; ++seat) {
      std::vector<uint32_t> rivals(players.begin(), players.begin() + 10);
      std::erase(rivals, players[seat]);
      std::vector<uint32_t> tickets;
      for (const uint32_t rival : rivals) tickets.insert(tickets.end(), rival <= 4 ? 10 : 1, rival);
      const bool feeds =
          with_feeding && players[seat] == kFeeder && std::ranges::count(rivals, kFed) > 0;
      odds.Add(players[seat], feeds ? kFed : tickets[random.Below(tickets.size())], rivals);
    }
  }
  return odds;
}

// The givers and takers whose chance is below one in the number of pairs, times `margin`.
std::vector<std::pair<uint32_t, uint32_t>> UnlikelyPairs(const PackOdds& odds, double margin) {
  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  for (uint32_t giver = 1; giver <= kOddsPlayers; ++giver) {
    for (uint32_t taker = 1; taker <= kOddsPlayers; ++taker) {
      if (odds.Of(giver, taker).chance * kOddsPlayers * (kOddsPlayers - 1) * margin < 1) {
        pairs.emplace_back(giver, taker);
      }
    }
  }
  return pairs;
}

TEST(PackOddsTest, StrongTakersDoNotStandOut) {
  EXPECT_LE(UnlikelyPairs(SeasonOfPacks(false), 1).size(), 2);
}

TEST(PackOddsTest, AFeederStandsFarAboveTheRest) {
  EXPECT_THAT(UnlikelyPairs(SeasonOfPacks(true), 1000),
              testing::ElementsAre(testing::Pair(kFeeder, kFed)));
}

TEST(PackOddsTest, AmongEqualsItIsATossOfCoins) {
  PackOdds odds;
  for (const uint32_t taker : {2, 2, 2, 3}) odds.Add(1, taker, {2, 3});
  EXPECT_DOUBLE_EQ(odds.Of(1, 2).expected, 2);
  EXPECT_DOUBLE_EQ(odds.Of(1, 2).chance, 5.0 / 16);
}

}  // namespace
}  // namespace darkforest
