#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

TEST(Restart, ACheckInAimedWithTheOldSecretNeverRolls) {
  CheckedSeason game;
  game.Enter({"alice"});
  const v1::CheckInRequest aimed = game.Loaded("alice", 24);
  const std::string commitment = game.Show(1000, "alice").commitment();
  game.At(1001).RecordRestart(/*voids_matches=*/false);

  EXPECT_THAT(game.Send(1001, "alice", aimed), IsRefusal("wrong_nonce", "restarted"));
  EXPECT_EQ(game.last().secret_replaced().nonce(), 1);
  EXPECT_NE(game.Show(1001, "alice").commitment(), commitment);
  // The registry drew the new secret with this entropy in sight.
  EXPECT_THAT(game.Send(1002, "alice", aimed), IsRefusal("wrong_nonce"));
  EXPECT_EQ(game.Rolls(1003, "alice", 5).nonce(), 1);
}

TEST(Restart, ACheckInThatNamesTheComingNonceDoesNotRollEither) {
  CheckedSeason game;
  game.Enter({"alice"});
  game.At(1001).RecordRestart(/*voids_matches=*/false);
  EXPECT_THAT(game.Send(1001, "alice", TextProto<v1::CheckInRequest>("nonce: 1")),
              IsRefusal("wrong_nonce"));
}

TEST(Restart, ARetryOfACheckInThatRolledStillGetsItsReply) {
  CheckedSeason game;
  game.Enter({"alice"});
  const v1::CheckInRequest request = game.Loaded("alice", 5);
  const uint64_t rolled = game.Send(1095, "alice", request)->rolled->number();
  for (int restart = 0; restart < 2; ++restart) {
    game.At(1096).RecordRestart(/*voids_matches=*/false);
    EXPECT_EQ(game.Send(1096, "alice", request)->repeat_of, rolled);
    EXPECT_TRUE(ReplaceStaleSecret(game.At(1096), 1_p));
    EXPECT_FALSE(ReplaceStaleSecret(game.At(1096), 1_p));
    EXPECT_EQ(game.Send(1096, "alice", request)->repeat_of, rolled);
  }
  v1::CheckInRequest skipped = request;
  skipped.set_nonce(2);
  EXPECT_THAT(game.Send(1096, "alice", skipped), IsRefusal("wrong_nonce", "nonce 3"));
}

TEST(Restart, ACheckInThatWaitsForTheSequencerIsDropped) {
  CheckedSeason game(kSequenced);
  game.Enter({"alice"});
  ASSERT_THAT(game.Send(1001, "alice", game.Loaded("alice", 3, SeedFromNumber(1003))), IsOk());
  game.At(1002).RecordRestart(/*voids_matches=*/false);
  EXPECT_EQ(game.Speak(1003).value(), 1);
  EXPECT_EQ(game.last().check_in_dropped().reason(), "wrong_nonce");
}

TEST(Restart, TheAuditRefusesAStaleSecretsRollAndASecondReplacement) {
  TestSeason honest;
  honest.Enter({"alice"});
  honest.Rolls(1095, "alice", 5);
  audit::Auditor auditor;
  for (int i = 0; i < 2; ++i) {
    ASSERT_THAT(auditor.CheckEvent(honest.log()[i].event.SerializeAsString()), IsOk());
  }
  const auto check = [](audit::Auditor& on, const std::string& event) {
    return on.CheckEvent(TextProto<v1::Event>(event).SerializeAsString());
  };
  ASSERT_THAT(check(auditor, "number: 3 time: 2 restarted {}"), IsOk());

  v1::Event roll = honest.last();
  roll.set_number(4);
  EXPECT_THAT(audit::Auditor(auditor).CheckEvent(roll.SerializeAsString()),
              IsRefusal("wrong_event", "wrong_nonce"));
  const auto replacement = [](int number, int nonce) {
    return absl::StrCat("number: ", number, " time: 3 secret_replaced { player: 1 nonce: ", nonce,
                        " commitment: '", std::string(32, 'c'), "' }");
  };
  audit::Auditor same_nonce = auditor;
  EXPECT_THAT(check(same_nonce, replacement(4, 0)), IsRefusal("wrong_event", "nonce"));
  ASSERT_THAT(check(auditor, replacement(4, 1)), IsOk());
  EXPECT_THAT(check(auditor, replacement(5, 2)), IsRefusal("wrong_event", "secret_stands"));
}

}  // namespace
}  // namespace darkforest::registry
