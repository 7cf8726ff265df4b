#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/drawn_match.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

TEST(AttackTest, APunchReachesOneCell) {
  DrawnMatch match({"ab.c"});
  match.Play({"a s-1", "b s-1"});
  EXPECT_EQ(match['b'].hp, 90);
  EXPECT_EQ(match['c'].hp, 100);
}

TEST(AttackTest, EachGunHasItsDamageAndRange) {
  const auto hp_after = [](char gun, int distance) {
    DrawnMatch match({std::string{'a', gun} + std::string(distance - 1, '.') + "b"});
    match.Play({"a w;s0"});
    return match['b'].hp;
  };
  EXPECT_THAT((std::vector{hp_after('U', 6), hp_after('U', 7)}), ElementsAre(80, 100));
  EXPECT_THAT((std::vector{hp_after('K', 8), hp_after('K', 9)}), ElementsAre(60, 100));
  EXPECT_THAT((std::vector{hp_after('A', 12), hp_after('A', 13)}), ElementsAre(20, 100));
}

TEST(AttackTest, AShotCrossesAnyTerrainAndItem) {
  DrawnMatch match({"aUTW0Fb"});
  match.Play({"a w;s0"});
  EXPECT_EQ(match['b'].hp, 80);
}

TEST(AttackTest, TheAwpTakesOnlyTheFirstTarget) {
  DrawnMatch match({"aA.b.c"});
  match.Play({"a w;s0"});
  EXPECT_EQ(match['b'].hp, 20);
  EXPECT_EQ(match['c'].hp, 100);
  EXPECT_EQ(match.events().shots.at(0).to, match['b'].position);
}

TEST(AttackTest, ArmorCanStopAllHarmAndStillShieldsThoseBehind) {
  DrawnMatch match({"aUbRRRc"});
  match.Play({"b w", "a w;s0"});
  EXPECT_EQ(match['b'].hp, 90);
  match.Repeat(2, {"b w", "a s0"});
  EXPECT_EQ(match['b'].hp, 90);
  EXPECT_EQ(match['c'].hp, 100);
}

TEST(AttackTest, ASlotWithNoWeaponDoesNothing) {
  DrawnMatch match({"aFb"});
  match.Play({"a w;s0"});
  match.Play({"a s1"});
  match.Play({"a s99999999999999999999"});
  EXPECT_EQ(match['b'].hp, 100);
  EXPECT_EQ(match['a'].bag, "F");
}

TEST(AttackTest, AKillDropsAPackAndSkipsTheDeadPlayersChain) {
  DrawnMatch match({"aA.bF"}, "player { hp: 80 }");
  match.Play({"a w", "b w"});
  match.Play({"a s0", "b tl;w"});
  EXPECT_THAT(match.Drawn(), ElementsAre(".a..P"));
  EXPECT_EQ(match['a'].kills, 1);
  EXPECT_EQ(match['a'].bag, "A");
  EXPECT_EQ(match['b'].death->killer, SeatOf('a'));
  EXPECT_EQ(match['b'].death->tick, TickNumber(1));
}

TEST(AttackTest, AnEmptyBagLeavesNoPackAndTheCellIsFreeAtOnce) {
  DrawnMatch match({"ab"}, "player { hp: 10 }");
  match.Play({"a s-1;w"});
  EXPECT_THAT(match.Drawn(), ElementsAre(".a"));
  EXPECT_EQ(match['a'].bag, "");
}

TEST(DropletTest, GoesThroughEveryoneNearestFirstAndFarBeyondTwentyCells) {
  DrawnMatch match({"aDcT" + std::string(60, '.') + "b"});
  match.Play({"a w;s0"});
  EXPECT_EQ(match['a'].kills, 2);
  EXPECT_THAT(match.events().shots.at(0).hit_seats, ElementsAre(SeatOf('c'), SeatOf('b')));
  EXPECT_EQ(match.events().deaths.at(0).seat, SeatOf('c'));
}

TEST(DropletTest, LeavesTheBagEvenOnAMissAndLaterSlotsMoveUp) {
  DrawnMatch match({"aDKb"});
  match.Repeat(2, {"a w"});
  match.Play({"a tl;s0"});
  EXPECT_EQ(match['a'].bag, "K");
  match.Play({"a tr;s0"});
  EXPECT_EQ(match['b'].hp, 60);
}

TEST(AttackTest, EveryNumberIsASetting) {
  DrawnMatch match({"aU.bRB"}, R"pb(
    player { hp: 50 armor: 1 punch_damage: 9 punch_range: 4 }
    items {
      usp { damage: 7 range: 3 }
      armor { amount: 2 }
      medkit { amount: 5 }
    })pb");
  match.Play({"b w", "a w;s0"});
  EXPECT_EQ(match['b'].hp, 50 - (7 - 3));
  match.Play({"b w", "a s-1"});
  EXPECT_EQ(match['b'].hp, 46 + 5 - (9 - 3));
}

}  // namespace
}  // namespace darkforest
