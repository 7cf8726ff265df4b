#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

// With so long a grace, only a silence of over a minute is an outage.
constexpr char kPatient[] = "check_in { sequencer: true grace_seconds: 200 }";

TEST(Sequencer, AQueuedCheckInCallsForTheFirstValuePublishedAfterItArrived) {
  CheckedSeason game(kSequenced);
  game.Enter({"alice"});
  const v1::CheckInRequest request = game.Loaded("alice", 3, SeedFromNumber(1005));
  EXPECT_FALSE(game.Send(1002, "alice", request)->rolled.has_value());
  EXPECT_EQ(game.Speak(1002).value(), 0);
  EXPECT_EQ(game.Speak(1005).value(), 1);
  EXPECT_EQ(game.last().time(), 1005);
  EXPECT_EQ(game.last().checked_in().outcome(), 3);
  EXPECT_EQ(game.last().checked_in().sequencer_value(), AsString(SeedFromNumber(1005)));
  EXPECT_EQ(game.Send(1006, "alice", request)->repeat_of, game.last().number());
}

TEST(Sequencer, APlayerHasOneQueuedAtMost) {
  CheckedSeason game(kSequenced);
  game.Enter({"alice"});
  const v1::CheckInRequest request = game.Loaded("alice", 3);
  ASSERT_THAT(game.Send(1002, "alice", request), IsOk());
  EXPECT_THAT(game.Send(1003, "alice", request), IsOk());
  EXPECT_THAT(game.Send(1003, "alice", game.Loaded("alice", 4)), IsRefusal("check_in_waiting"));
  ASSERT_THAT(game.Update(1004, "check_in { sequencer: false }"), IsOk());
  EXPECT_THAT(game.Send(1004, "alice", game.Loaded("alice", 4)), IsRefusal("check_in_waiting"));
  EXPECT_EQ(game.season().check_in_queue().size(), 1);
}

TEST(Sequencer, ReleasedCheckInsRunInArrivalOrder) {
  CheckedSeason game(absl::StrCat(kLastStanding, " ", kSequenced));
  game.Enter({"alice", "bob"});
  ASSERT_THAT(game.Send(1001, "bob", game.Loaded("bob", 0, SeedFromNumber(1003))), IsOk());
  ASSERT_THAT(game.Send(1002, "alice", game.Loaded("alice", 0, SeedFromNumber(1003))), IsOk());
  EXPECT_EQ(game.Speak(1003).value(), 2);
  EXPECT_EQ(game.season().winner(), game.Number("alice"));
  EXPECT_THAT(CheckInRefusal(game.last().check_in_dropped()), IsRefusal("ended"));
}

TEST(Sequencer, TheValuesMomentDecidesRefusalsToo) {
  CheckedSeason game(kPatient);
  game.Enter({"alice", "bob"});
  ASSERT_THAT(game.Send(997, "alice", game.Loaded("alice", 1, SeedFromNumber(1000))), IsOk());
  EXPECT_EQ(game.Speak(1000).value(), 1);
  EXPECT_TRUE(game.last().has_checked_in());
  ASSERT_THAT(game.Speak(1050), IsOk());
  ASSERT_THAT(game.Send(1099, "bob", game.Loaded("bob", 1)), IsOk());
  ASSERT_THAT(game.Speak(1101), IsOk());
  EXPECT_EQ(game.last().check_in_dropped().reason(), "not_active");
  EXPECT_EQ(game.Show(1101, "bob").out_at(), 1100);
}

TEST(Sequencer, WithoutAValueACheckInFailsAndItsPlayerIsUnchanged) {
  CheckedSeason game(kSequenced);
  game.Enter({"alice"});
  const std::string commitment = game.Show(1002, "alice").commitment();
  ASSERT_THAT(game.Send(1002, "alice", game.Loaded("alice", 3)), IsOk());
  EXPECT_FALSE(IsAnythingDue(game.season(), absl::FromUnixSeconds(1011)));
  EXPECT_EQ(game.Show(1012, "alice").commitment(), commitment);
  EXPECT_TRUE(absl::IsUnavailable(CheckInRefusal(game.last().check_in_dropped())));
}

TEST(Sequencer, RepeatingARoundChangesNothing) {
  CheckedSeason game(kSequenced);
  ASSERT_THAT(game.Speak(1001), IsOk());
  v1::RandomSet random = game.last().random_set();
  random.set_value(AsString(SeedFromNumber(9)));
  EXPECT_THAT(SetRandom(game.At(1002), random), IsOk());
  EXPECT_EQ(game.log().size(), 2);
}

TEST(Sequencer, RefusesABadValue) {
  CheckedSeason game(kSequenced);
  v1::RandomSet random;
  EXPECT_THAT(SetRandom(game.At(1001), random), IsRefusal("invalid_random", "32 bytes"));
  random.set_value(AsString(Bytes32{}));
  EXPECT_THAT(SetRandom(game.At(1001), random), IsRefusal("invalid_random", "behind"));
  random.set_published_at_ms(2'000'000);
  EXPECT_THAT(SetRandom(game.At(1001), random), IsRefusal("invalid_random", "ahead"));
  EXPECT_THAT(CheckedSeason().Speak(1001), IsRefusal("no_sequencer"));
}

TEST(Silence, PutsNobodyOutAndIsCreditedWhenItEnds) {
  CheckedSeason game(kPatient);
  game.Enter({"alice"});
  ASSERT_THAT(game.Speak(1050), IsOk());
  ASSERT_THAT(game.Send(1105, "alice", game.Loaded("alice", 1)), IsOk());
  EXPECT_TRUE(game.Show(1400, "alice").active());
  EXPECT_EQ(game.last().check_in_dropped().reason(), "no_random");
  ASSERT_THAT(game.Speak(1500), IsOk());
  EXPECT_EQ(game.Show(1500, "alice").deadline(), 1100 + 450);
}

TEST(Silence, IsCreditedWhenTheAdminDoesWithoutTheSequencer) {
  CheckedSeason game(kSequenced);
  game.Enter({"alice"});
  ASSERT_THAT(game.Update(1300, "check_in { sequencer: false }"), IsOk());
  EXPECT_EQ(game.Show(1300, "alice").deadline(), 1400);
}

TEST(Silence, DuringAnOutageOfTheRegistryIsCreditedOnce) {
  CheckedSeason game(kPatient);
  game.Enter({"alice"});
  ASSERT_THAT(game.Speak(1050), IsOk());
  game.At(1552).CreditOutage(absl::FromUnixSeconds(1052));
  ASSERT_THAT(game.Speak(1553), IsOk());
  EXPECT_EQ(game.Show(1553, "alice").deadline(), 1600);
}

}  // namespace
}  // namespace darkforest::registry
