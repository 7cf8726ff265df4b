#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

TEST(Lapse, ComesAtTheDeadlinesOwnSecond) {
  CheckedSeason game;
  game.Enter({"alice"});
  EXPECT_FALSE(IsAnythingDue(game.season(), absl::FromUnixMillis(1'099'999)));
  EXPECT_TRUE(IsAnythingDue(game.season(), absl::FromUnixSeconds(1100)));
  EXPECT_THAT(DisqualifyInactivePlayer(game.At(1099), "alice"), IsRefusal("still_active"));
  EXPECT_THAT(DisqualifyInactivePlayer(game.At(1100), "alice"), IsOk());
  EXPECT_EQ(game.Show(1100, "alice").out_cause(), v1::OUT_CAUSE_MISSED);
}

TEST(Lapse, DisqualifyingTwiceChangesNothing) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob", "carol"});
  game.Rolls(1090, "bob", 1);
  game.Rolls(1090, "carol", 1);
  const std::string address = game.Show(1090, "alice").address();
  EXPECT_THAT(DisqualifyInactivePlayer(game.At(1100), address), IsOk());
  const size_t events = game.log().size();
  EXPECT_THAT(DisqualifyInactivePlayer(game.At(1101), address), IsOk());
  EXPECT_EQ(game.log().size(), events);
  EXPECT_EQ(game.season().roster().active().size(), 2);
  EXPECT_THAT(DisqualifyInactivePlayer(game.At(1101), "dave"), IsRefusal("unknown_player"));
}

TEST(End, ALateHeartbeatFindsTheWinnerWhoStaysActiveForGood) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob"});
  game.Rolls(1090, "bob", 1);
  const v1::Player bob = game.Show(1'000'000, "bob");
  EXPECT_TRUE(bob.active());
  EXPECT_EQ(bob.deadline(), 0);
  EXPECT_EQ(bob.survived_seconds(), 100);
  EXPECT_EQ(game.last().time(), 1100);
  EXPECT_EQ(game.last().season_ended().name(), "bob");
  EXPECT_THAT(game.Standings(1'000'000), testing::ElementsAre("1 bob", "2 alice"));
}

TEST(End, TheLastPlayerNeverRollsAgain) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob"});
  game.Rolls(1090, "bob", 1);
  EXPECT_THAT(game.Send(1200, "bob", game.Loaded("bob", 0)), IsRefusal("ended"));
  EXPECT_EQ(game.season().facts().winner(), 2);
}

TEST(End, HasNoWinnerIfTheLastGoOutTogether) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob"});
  game.At(2000).Settle();
  EXPECT_EQ(game.season().facts().ended_at(), 1100);
  EXPECT_EQ(game.season().facts().winner(), 0);
}

TEST(End, IsTheAdminsInEveryModeButLastStanding) {
  CheckedSeason fixed(kLastStanding);
  EXPECT_THAT(EndSeason(fixed.At(2)), IsRefusal("cannot_end"));
  fixed.Enter({"alice", "bob"});
  EXPECT_THAT(EndSeason(fixed.At(2000)), IsOk()) << "it has ended by itself";
  CheckedSeason game;
  game.Enter({"alice"});
  EXPECT_THAT(EndSeason(game.At(1050)), IsOk());
  EXPECT_THAT(EndSeason(game.At(1060)), IsOk());
  EXPECT_TRUE(game.Show(9000, "alice").active());
  EXPECT_EQ(game.last().time(), 1050);
  EXPECT_EQ(game.last().season_ended().winner(), 0);
}

TEST(Settle, StopsAtItsLimitAndCarriesOn) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob", "carol"});
  SeasonTransaction& txn = game.At(2000);
  EXPECT_FALSE(txn.Settle(2));
  EXPECT_EQ(txn.lapses(), 2);
  EXPECT_FALSE(game.season().ended());
  EXPECT_TRUE(game.At(2001).Settle(2));
  EXPECT_EQ(game.season().facts().winner(), 0);
}

TEST(Clock, ThatIsSetBackNeverTurnsTheLogBack) {
  CheckedSeason game;
  ASSERT_THAT(game.Join(1050, "alice"), IsOk());
  EXPECT_EQ(game.Join(1020, "bob")->player().registered_at(), 1050);
}

TEST(Outage, SettlesUpToTheLastNoteAndThenMovesEveryDeadline) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  game.Rolls(1090, "bob", 2);
  EXPECT_FALSE(game.At(1500).CreditOutage(absl::FromUnixSeconds(1150), 0));
  EXPECT_TRUE(game.At(1500).CreditOutage(absl::FromUnixSeconds(1150)));
  EXPECT_EQ(game.last().outage().length_seconds(), 350);
  EXPECT_EQ(game.Show(1500, "alice").out_at(), 1100);
  EXPECT_EQ(game.Show(1500, "bob").deadline(), 1210 + 350);
}

TEST(Outage, CountsOnlyALongGapInAStartedSeason) {
  CheckedSeason game("check_in { grace_seconds: 200 }");
  game.Enter({"alice"});
  game.At(1060).CreditOutage(absl::FromUnixSeconds(2));
  EXPECT_FALSE(game.last().has_outage());
  game.At(1061).CreditOutage(absl::FromUnixSeconds(2));
  EXPECT_EQ(game.Show(1061, "alice").deadline(), 1161);
}

TEST(Outage, LeavesDeadlinesStandingWithCreditOff) {
  CheckedSeason game("check_in { outage_credit: false }");
  game.Enter({"alice"});
  EXPECT_THAT(game.Extend(1001, 30), IsRefusal("no_outage_credit"));
  game.At(1500).CreditOutage(absl::FromUnixSeconds(1010));
  EXPECT_EQ(game.Show(1500, "alice").out_at(), 1100);
}

TEST(Outage, CanBeGrantedButRevivesNobody) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  EXPECT_THAT(game.Extend(3, 30), IsRefusal("not_started"));
  game.Rolls(1090, "bob", 2);
  EXPECT_THAT(game.Extend(1101, 0), IsRefusal("invalid_outage"));
  EXPECT_THAT(game.Extend(1101, 30), IsOk());
  EXPECT_FALSE(game.Show(1101, "alice").active());
  EXPECT_EQ(game.Show(1101, "bob").deadline(), 1240);
}

TEST(Restore, ReplacesEveryUnrevealedSecretAndVoidsRunningMatches) {
  CheckedSeason game;
  game.Enter({"alice", "bob", "carol"});
  game.Rolls(1010, "bob", 0);
  ASSERT_THAT(OpenRound(game.At(1020), {{1_p}, {3_p}}), IsOk());
  const Season before = game.season();
  game.At(1030).RecordRestore(/*rewound=*/true);
  EXPECT_FALSE(game.At(1030).Settle(3));
  EXPECT_TRUE(game.At(1030).Settle(1));
  EXPECT_NE(game.season().roster()[1_p].secret, before.roster()[1_p].secret);
  EXPECT_NE(game.season().roster()[3_p].secret, before.roster()[3_p].secret);
  EXPECT_TRUE(game.season().running().empty());
  EXPECT_EQ(game.last().match_voided().seed(), AsString(before.SeedOf(2).value()));
  game.Rolls(1090, "alice", 1);
  game.Play(1091, {1_p}, {2});
  EXPECT_EQ(game.Show(1091, "alice").points(), 2);
}

}  // namespace
}  // namespace darkforest::registry
