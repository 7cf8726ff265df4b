#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

// In these seasons the interval is 100, grace 10, the unit 5 and the cap 400, and a first deadline
// is 1100.

TEST(CheckIn, WithinGraceAddsTheIntervalAndLuckAndEndsAStreak) {
  CheckedSeason game;
  game.Enter({"alice"});
  EXPECT_EQ(game.Rolls(1089, "alice", 2).early_streak(), 1);
  const v1::CheckedIn check_in = game.Rolls(1200, "alice", -3);
  EXPECT_EQ(check_in.shift_seconds(), 85);
  EXPECT_EQ(check_in.deadline(), 1295);
  EXPECT_EQ(check_in.early_streak(), 0);
}

TEST(CheckIn, WithinGraceBadLuckLeavesOneMoreGrace) {
  CheckedSeason game;
  game.Enter({"alice"});
  const v1::CheckedIn check_in = game.Rolls(1095, "alice", -21);
  EXPECT_EQ(check_in.shift_seconds(), 10);
  EXPECT_EQ(check_in.deadline(), 1105);
}

TEST(CheckIn, EarlyLuckGrowsWithTheStreakAndCanDisqualify) {
  CheckedSeason game;
  game.Enter({"alice"});
  EXPECT_EQ(game.Rolls(1000, "alice", -20).deadline(), 1100);
  const v1::CheckedIn fatal = game.Rolls(1000, "alice", -20);
  EXPECT_EQ(fatal.out_cause(), v1::OUT_CAUSE_DEBUFF);
  EXPECT_EQ(fatal.shift_seconds(), 0);
  EXPECT_EQ(game.last().disqualified().cause(), v1::OUT_CAUSE_DEBUFF);
}

TEST(CheckIn, ALoweredCapLeavesADeadlineAloneUntilAnEarlyCheckInShortensIt) {
  CheckedSeason game;
  game.Enter({"alice"});
  EXPECT_EQ(game.Rolls(1000, "alice", 20).deadline(), 1300);
  ASSERT_THAT(game.Update(1001, "check_in { early_cap_seconds: 50 }"), IsOk());
  EXPECT_EQ(game.Show(1001, "alice").deadline(), 1300);
  const v1::CheckedIn check_in = game.Rolls(1010, "alice", 1);
  EXPECT_EQ(check_in.deadline(), 1060);
  EXPECT_EQ(check_in.shift_seconds(), -240);
}

TEST(CheckIn, RefusalsComeInOrderAndChangeNothing) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  const auto wrong = TextProto<v1::CheckInRequest>("nonce: 7");
  EXPECT_THAT(game.Send(999, "nobody", wrong), IsRefusal("not_started"));
  EXPECT_THAT(game.Send(1000, "nobody", wrong), IsRefusal("not_active"));
  EXPECT_THAT(game.Send(1000, "alice", wrong), IsRefusal("wrong_nonce", "nonce 0"));
  EXPECT_THAT(game.Send(1000, "alice", {}), IsRefusal("wrong_nonce"));
  EXPECT_THAT(game.Send(1000, "alice", TextProto<v1::CheckInRequest>("nonce: 0 entropy: 'x'")),
              IsRefusal("invalid_entropy"));
  EXPECT_EQ(game.log().size(), 3);
  EXPECT_THAT(game.Send(1100, "alice", wrong), IsRefusal("not_active"));
  ASSERT_THAT(EndSeason(game.At(1100)), IsOk());
  EXPECT_THAT(game.Send(1100, "alice", wrong), IsRefusal("ended"));
}

TEST(CheckIn, ArenaOnlyRefusesBeforeAnythingElseAndHasNoDeadlines) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice"});
  EXPECT_THAT(game.Send(3, "nobody", TextProto<v1::CheckInRequest>("entropy: 'x'")),
              IsRefusal("no_check_ins"));
  EXPECT_TRUE(game.Show(4999, "alice").active());
  EXPECT_EQ(game.Show(4999, "alice").deadline(), 0);
}

TEST(CheckIn, ARetryNeverRollsTwiceEvenAfterTheRollEndedTheSeason) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob"});
  v1::CheckInRequest request = game.Loaded("alice", 0);
  const uint64_t rolled = game.Send(1090, "alice", request)->rolled->number();
  ASSERT_TRUE(game.season().ended());
  EXPECT_EQ(game.Send(1091, "alice", request)->repeat_of, rolled);
  EXPECT_EQ(game.Show(1091, "alice").nonce(), 1);
  request.clear_entropy();
  EXPECT_THAT(game.Send(1091, "alice", request), IsRefusal("ended"));
}

TEST(CheckIn, OnlyTheLatestCanBeRepeated) {
  CheckedSeason game;
  game.Enter({"alice"});
  const v1::CheckInRequest first = game.Loaded("alice", 1);
  const uint64_t number = game.Send(1090, "alice", first)->rolled->number();
  EXPECT_EQ(game.Rolls(1091, "alice", 1).previous_event(), number);
  EXPECT_THAT(game.Send(1092, "alice", first), IsRefusal("wrong_nonce", "nonce 2"));
}

TEST(CheckIn, UsesUpOnlyItsOwnPlayersNonce) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  const v1::CheckInRequest bobs = game.Loaded("bob", 4);
  ASSERT_THAT(game.Send(1090, "alice", bobs), IsOk());
  EXPECT_EQ(game.Show(1090, "bob").nonce(), 0);
  EXPECT_EQ(game.Send(1090, "bob", bobs)->rolled->checked_in().outcome(), 4);
}

TEST(CheckIn, RevealsTheCommittedSecretAndCommitsToAFreshOne) {
  CheckedSeason game;
  const v1::Player player = game.Join(2, "alice")->player();
  const v1::CheckedIn check_in =
      game.Send(1090, "alice", TextProto<v1::CheckInRequest>("nonce: 0"))->rolled->checked_in();
  EXPECT_THAT(VerifyRoll(check_in, player.commitment(), *ParseAddress(player.address()),
                         game.season().settings().check_in()),
              IsOk());
  EXPECT_EQ(check_in.entropy(), AsString(Bytes32{}));
  EXPECT_EQ(check_in.sequencer_value(), AsString(Bytes32{}));
  EXPECT_NE(check_in.next_commitment(), player.commitment());
  EXPECT_EQ(check_in.next_commitment(), game.Show(1090, "alice").commitment());
}

TEST(Events, HoldNoUnrevealedSecretSeedOrTokenHash) {
  CheckedSeason game;
  game.Enter({"alice"});
  game.Rolls(1090, "alice", 1);
  ASSERT_THAT(OpenRound(game.At(1090), {{1_p}}), IsOk());
  std::string published;
  for (const TestSeason::Entry& entry : game.log()) published += entry.event.SerializeAsString();
  const Player& alice = game.season().roster()[1_p];
  EXPECT_NE(published.find(AsString(alice.commitment)), std::string::npos);
  for (const Bytes32& hidden :
       {alice.secret.value(), alice.token_hash, game.season().SeedOf(1).value()}) {
    EXPECT_EQ(published.find(AsString(hidden)), std::string::npos);
  }
}

}  // namespace
}  // namespace darkforest::registry
