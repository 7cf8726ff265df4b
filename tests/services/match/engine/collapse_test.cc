#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/drawn_match.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

constexpr char kPeriodOfThree[] = "items { foil { period: 3 } }";

TEST(CollapseTest, ExpandsAtTheEndOfEveryPeriod) {
  DrawnMatch match({"...aV....b"});
  match.Repeat(5);
  match.Play({"a w"});
  match.Repeat(165);
  EXPECT_THAT(match.Drawn(), ElementsAre("....a....b"));
  match.Play();
  EXPECT_THAT(match.Drawn(), ElementsAre("...000...b"));
  EXPECT_EQ(match['a'].death->tick, TickNumber(5 + 167 - 1));
  match.Repeat(166);
  EXPECT_THAT(match.Drawn(), ElementsAre("...000...b"));
  match.Play();
  EXPECT_THAT(match.Drawn(), ElementsAre("..00000..b"));
}

// clang-format off
TEST(CollapseTest, IsCentredOnTheFoilAndTakesItemsBagsAndTerrain) {
  DrawnMatch match({".....",
                    ".FTW.",
                    ".aV..",
                    "bF...",
                    "....F"}, kPeriodOfThree);
  match.Play({"a w", "b w"});
  match.Repeat(2);
  EXPECT_THAT(match.Drawn(), ElementsAre(".....",
                                         ".000.",
                                         ".000.",
                                         ".000.",
                                         "....F"));
  EXPECT_EQ(match.items().size(), 1);
  EXPECT_EQ(match['b'].death->cause, v1::DEATH_CAUSE_FOIL);
  EXPECT_EQ(match.score(SeatOf('b')), 0);
}

TEST(CollapseTest, StaysCentredAtTheEdgeAndGoesOnWithNobodyAlive) {
  DrawnMatch match({"Va...",
                    ".....",
                    ".....",
                    ".....",
                    "....."}, kPeriodOfThree);
  match.Play({"a tl;w"});
  match.Repeat(8);
  EXPECT_THAT(match.Drawn(), ElementsAre("0000.",
                                         "0000.",
                                         "0000.",
                                         "0000.",
                                         "....."));
  match.Repeat(30);
  EXPECT_THAT(match.Drawn(), testing::Each("00000"));
}

TEST(CollapseTest, KillsInRowThenColumnOrder) {
  DrawnMatch match({"d.b",
                    "cV.",
                    "a.."}, "items { foil { period: 1 } }");
  match.Play({"c w"});
  std::string order;
  for (const Death& death : match.events().deaths) order += static_cast<char>('a' + death.seat.value());
  EXPECT_EQ(order, "dbca");
}
// clang-format on

TEST(CollapseTest, ChainsRunBeforeItInTheSameTick) {
  DrawnMatch match({"b.aV..."}, kPeriodOfThree);
  match.Play({"a w"});
  match.Play({"a w", "b w"});
  match.Play({"a w", "b w"});
  EXPECT_THAT(match.Drawn(), ElementsAre("..000a."));
  EXPECT_EQ(match['b'].death->cause, v1::DEATH_CAUSE_FOIL);
}

}  // namespace
}  // namespace darkforest
