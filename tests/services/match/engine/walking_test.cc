#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/drawn_match.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

TEST(WalkingTest, PlayersStartFacingRightWithNothing) {
  const DrawnMatch match({"a."});
  const View view = match.ViewOf(SeatOf('a'));
  EXPECT_EQ(view.facing, Direction::kRight);
  EXPECT_EQ(view.hp, 100);
  EXPECT_EQ(view.armor, 0);
  EXPECT_EQ(view.bag, "");
}

TEST(WalkingTest, TurnsAreAbsolute) {
  // clang-format off
  DrawnMatch match({"a.b",
                    "...",
                    "c.d"});
  match.Play({"a tl;tr;w", "b td;td;w", "c tu;w", "d tl;w"});
  EXPECT_THAT(match.Drawn(), ElementsAre(".a.",
                                         "c.b",
                                         ".d."));
  // clang-format on
}

TEST(WalkingTest, ATreeOrAPlayerBlocksAndTheChainGoesOn) {
  DrawnMatch match({"aT.bc"});
  match.Play({"a w;tu", "b w;s-1"});
  EXPECT_THAT(match.Drawn(), ElementsAre("aT.bc"));
  EXPECT_EQ(match['a'].facing, Direction::kUp);
  EXPECT_EQ(match['c'].hp, 90);
}

TEST(WalkingTest, ChainsRunWholeInOrderOfArrival) {
  DrawnMatch match({"aFb"});
  match.Play({"b tl;w", "a w"});
  EXPECT_THAT(match.Drawn(), ElementsAre("ab."));
  EXPECT_EQ(match['b'].bag, "F");
}

TEST(WalkingTest, WaterAndVoidKillOnTheirCellAndTheBagIsLost) {
  DrawnMatch match({"aFWbF0"});
  match.Repeat(2, {"a w", "b w"});
  EXPECT_THAT(match.Drawn(), ElementsAre("..W..0"));
  EXPECT_EQ(match['a'].death->cause, v1::DEATH_CAUSE_WATER);
  EXPECT_EQ(match['a'].position, (Position{1, 3}));
  EXPECT_EQ(match['b'].death->cause, v1::DEATH_CAUSE_VOID);
}

TEST(WalkingTest, AChainStopsAtItsPlayersDeath) {
  DrawnMatch match({"aWb"});
  match.Play({"a w;s-1"});
  EXPECT_EQ(match['b'].hp, 100);
}

TEST(WalkingTest, AMineKillsOnceAndTheBagDropsThere) {
  DrawnMatch match({"aFM.bM"});
  match.Play({"a w"});
  match.Play({"a w", "b w"});
  EXPECT_THAT(match.Drawn(), ElementsAre("..P..."));
  EXPECT_EQ(match['a'].death->cause, v1::DEATH_CAUSE_MINE);
}

TEST(ItemTest, ItemsJoinTheEndOfTheBagExceptMedkitsAndTheFoil) {
  DrawnMatch match({"aKFBRVDRBUAS"});
  match.Repeat(11, {"a w"});
  EXPECT_EQ(match['a'].bag, "KFRDRUAS");
  EXPECT_EQ(match['a'].hp, 140);
  EXPECT_EQ(match['a'].armor, 20);
}

TEST(ItemTest, APackIsPickedUpInOrderWithEveryEffect) {
  DrawnMatch match({"aRSBF.Ub"});
  match.Repeat(4, {"a w"});
  match.Play({"b tl;w"}, "a");
  EXPECT_THAT(match.Drawn(), ElementsAre("....P.b."));
  match.Repeat(2, {"b w"});
  EXPECT_EQ(match['b'].bag, "URSF");
  EXPECT_EQ(match['b'].armor, 10);
  EXPECT_EQ(match['b'].hp, 100);
  EXPECT_TRUE(match['b'].has_sophon);
  EXPECT_EQ(match.events().pick_ups.at(0).dropped_by, SeatOf('a'));
  EXPECT_EQ(match.events().pick_ups.at(0).flags, 1);
}

TEST(RemovalTest, TheRemovedDieBeforeAnyChainAndNobodyGainsAKill) {
  DrawnMatch match({"aFb.c"});
  match.Play({"a w"});
  match.Play({"a s-1", "b tl;w"}, "ac");
  EXPECT_THAT(match.Drawn(), ElementsAre(".b..."));
  EXPECT_EQ(match['b'].hp, 100);
  EXPECT_EQ(match['b'].bag, "F");
  EXPECT_EQ(match['b'].kills, 0);
  EXPECT_EQ(match['a'].death->cause, v1::DEATH_CAUSE_REMOVED);
  EXPECT_THAT(match.events().deaths, ElementsAre(testing::Field(&Death::seat, SeatOf('a')),
                                                 testing::Field(&Death::seat, SeatOf('c'))));
}

TEST(RemovalTest, TheDeadAreNotRemovedAgain) {
  DrawnMatch match({"aWb"});
  match.Play({"a w"});
  match.Play({}, "a");
  EXPECT_EQ(match['a'].death->cause, v1::DEATH_CAUSE_WATER);
  EXPECT_EQ(match.living(), 1);
}

TEST(EndTest, ASurvivorWhoHasFallenSilentScoresAndTheDeadDoNot) {
  DrawnMatch match({"aFF.bFW"}, "ticks: 10 items { flag { points: 3 } }");
  match.Repeat(2, {"a w", "b w"});
  match.Repeat(7);
  EXPECT_FALSE(match.over());
  match.Play();
  EXPECT_TRUE(match.over());
  EXPECT_EQ(match.score(SeatOf('a')), 6);
  EXPECT_EQ(match.score(SeatOf('b')), 0);
}

TEST(EndTest, AMatchEndsEarlyOnlyWhenNobodyIsAlive) {
  DrawnMatch match({"aWbW"});
  match.Play({"a w"});
  EXPECT_FALSE(match.over());
  match.Play({"b w"});
  EXPECT_TRUE(match.over());
}

}  // namespace
}  // namespace darkforest
