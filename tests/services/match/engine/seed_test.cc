// What is drawn from a match's seed: the board, and the order of chains.

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/match/engine/match.h"
#include "services/match/engine/match_setup.h"
#include "tests/support/drawn_match.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::Lt;
using testing::Pair;

TEST(PlacementTest, PlacesTheRulesCountsOnDistinctGround) {
  const MatchSetup setup = MatchSetup::Compile({}, 200).value();
  const Placement placement = setup.Place(SeedFromNumber(1));
  std::set<Position> cells(placement.spawns.begin(), placement.spawns.end());
  std::map<char, int> counts;
  for (const auto& [cell, letter] : placement.items) {
    cells.insert(cell);
    ++counts[letter];
  }
  EXPECT_EQ(cells.size(), placement.items.size() + 200);
  for (const Position cell : cells) EXPECT_EQ(setup.terrain().at(cell), kGround);
  counts.erase(kFoil);
  EXPECT_THAT(counts,
              ElementsAre(Pair('A', 1), Pair('B', 5), Pair('D', 2), Pair('F', 20), Pair('K', 5),
                          Pair('M', 1), Pair('R', 4), Pair('S', 1), Pair('U', 10)));
}

TEST(PlacementTest, IsUniformEvenOnACrowdedBoard) {
  v1::MatchSettings settings = NoItems();
  settings.set_map("GGGGG\nGGGGG");
  settings.mutable_items()->mutable_flag()->set_count(8);
  const MatchSetup setup = MatchSetup::Compile(settings, 1).value();
  std::map<Position, int> starts;
  for (int seed = 0; seed < 5000; ++seed) ++starts[setup.Place(SeedFromNumber(seed)).spawns[0]];
  EXPECT_EQ(starts.size(), 10);
  EXPECT_THAT(starts, Each(Pair(testing::_, AllOf(Gt(420), Lt(580)))));
}

TEST(PlacementTest, ThirtyPercentOfMatchesHaveTheFoil) {
  const MatchSetup setup = MatchSetup::Compile({}, 1).value();
  int foils = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    foils += setup.Place(SeedFromNumber(seed)).items.back().second == kFoil;
  }
  EXPECT_NEAR(foils, 600, 70);
}

TEST(PlacementTest, RefusesSeatsThatDoNotFit) {
  EXPECT_THAT(MatchSetup::Compile({}, 201), IsRefusal("invalid_setting", "1 to 200 seats"));
  EXPECT_THAT(MatchSetup::Compile(TextProto<v1::MatchSettings>("map: 'GGG'"), 1),
              IsRefusal("invalid_map", "too few"));
}

TEST(OrderTest, AShuffleIgnoresArrivalAndFavoursNobody) {
  DrawnMatch forwards({"abc"}, "order: ORDER_SHUFFLED");
  DrawnMatch backwards({"abc"}, "order: ORDER_SHUFFLED");
  std::map<std::vector<SeatNumber>, int> orders;
  for (int tick = 0; tick < 1200; ++tick) {
    forwards.Play({"a tu", "b tu", "c tu"});
    backwards.Play({"c td", "b td", "a td"});
    ASSERT_EQ(forwards.events().order, backwards.events().order);
    ++orders[forwards.events().order];
  }
  EXPECT_EQ(orders.size(), 6);
  EXPECT_THAT(orders, Each(Pair(testing::_, AllOf(Gt(150), Lt(250)))));
}

TEST(OrderTest, LockstepAlwaysShuffles) {
  EXPECT_TRUE(DrawnMatch({"a"}, "order: ORDER_ARRIVAL lockstep: true").rules().shuffled);
  EXPECT_FALSE(DrawnMatch({"a"}).rules().shuffled);
}

}  // namespace
}  // namespace darkforest
