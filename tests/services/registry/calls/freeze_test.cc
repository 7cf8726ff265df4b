#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

// A season of 1,000 s, whose last 100 are frozen. Ann leads it.
class FreezeTest : public ClusterTest {
 protected:
  FreezeTest() {
    first_.CreateSeason(absl::StrCat(
        "mode: MODE_ARENA_ONLY freeze_seconds: 100 end: ", kStart + 1000, " matches { ticks: 1 }"));
    first_.Register({"ann", "bob"});
    Give("ann", 1);
  }

  void Give(const std::string& name, int points) {
    ASSERT_THAT(CALL(first_, AdjustPoints,
                     absl::StrCat("player: '", name, "' reason: 'r' points: ", points), "admin"),
                IsOk());
  }

  void MoveEndTo(int64_t second) {
    ASSERT_THAT(CALL(first_, UpdateSeason, absl::StrCat("changes { end: ", kStart + second, " }")),
                IsOk());
  }

  static std::string Leader(TestReplica& replica, const std::string& caller = "") {
    return CALL(replica, ListStandings, "", caller).value().standings(0).player().name();
  }

  int64_t FrozenAt() { return CALL(first_, GetSeason, "").value().season().frozen_at(); }

  TestReplica& first_ = StartReplica({.snapshot_events = 1});
};

TEST_F(FreezeTest, ItBeginsAtItsOwnSecondHoweverLateItIsRecorded) {
  clock_ += absl::Seconds(899);
  EXPECT_EQ(FrozenAt(), 0);
  clock_ += absl::Seconds(500);
  EXPECT_EQ(FrozenAt(), kStart + 900);
  EXPECT_TRUE(Events().back().has_season_ended());
}

TEST_F(FreezeTest, ItFollowsTheEndUntilItHasBegun) {
  MoveEndTo(2000);
  clock_ += absl::Seconds(1000);
  EXPECT_EQ(FrozenAt(), 0);
  MoveEndTo(1050);
  EXPECT_EQ(FrozenAt(), kStart + 1000);
  Give("bob", 5);
  MoveEndTo(9000);
  EXPECT_THAT(CALL(first_, UpdateSeason, "changes { freeze_seconds: 0 }"),
              IsRefusal("invalid_setting", "fixed"));
  EXPECT_EQ(CALL(first_, GetSeason, "")->season().settings().end(), kStart + 9000);
  clock_ += absl::Seconds(7950);
  EXPECT_EQ(Leader(first_), "ann");
  EXPECT_THAT(EventsOf(v1::Event::kResultsFrozen), SizeIs(1));
}

TEST_F(FreezeTest, ItNeedsAnEnd) {
  EXPECT_THAT(
      CALL(first_, CreateSeason,
           "settings { name: 'x' mode: MODE_ARENA_ONLY start: 1800000000 freeze_seconds: 1 }"),
      IsRefusal("invalid_setting", "set an end"));
}

TEST_F(FreezeTest, EveryReplicaShowsTheSameThroughARestartAndARestore) {
  TestReplica& second = StartReplica();
  second.Poll();
  clock_ += absl::Seconds(900);
  Give("bob", 5);
  std::unique_ptr<Database> backup = Copy();
  Give("bob", 5);
  Pass(2);
  const std::string head = CALL(first_, GetSeason, "")->season().head().DebugString();
  const auto expect_frozen = [&](TestReplica& replica) {
    EXPECT_EQ(Leader(replica), "ann");
    EXPECT_EQ(Leader(replica, "admin"), "bob");
    EXPECT_EQ(CALL(replica, GetSeason, "")->season().head().DebugString(), head);
  };
  expect_frozen(second);
  expect_frozen(StartReplica());

  SwitchTo(std::move(backup));
  Pass(2);
  ASSERT_THAT(EventsOf(v1::Event::kRestored), testing::Not(IsEmpty()));
  expect_frozen(second);
}

TEST_F(FreezeTest, AnUnloadedSeasonNamesNoWinnerUntilItIsFinalised) {
  clock_ += absl::Seconds(900);
  Give("bob", 5);
  clock_ += absl::Seconds(100);
  EXPECT_EQ(CALL(first_, GetSeason, "", "admin")->season().winner(), "bob");
  TestReplica& restarted = StartReplica();
  restarted.Poll();
  restarted.store.log_reads = 0;
  const v1::Season listed = CALL(restarted, ListSeasons, "")->seasons(0);
  EXPECT_EQ(restarted.store.log_reads, 0);
  EXPECT_EQ(listed.state(), v1::SEASON_STATE_ENDED);
  EXPECT_EQ(listed.winner(), "");

  ASSERT_THAT(CALL(first_, FinaliseSeason, "", "admin"), IsOk());
  EXPECT_EQ(CALL(restarted, ListSeasons, "")->seasons(0).winner(), "bob");
  EXPECT_EQ(Leader(StartReplica()), "bob");
}

TEST_F(FreezeTest, ANewNameIsShownInTheFrozenTable) {
  clock_ += absl::Seconds(900);
  first_.Register({"cat"});
  ASSERT_THAT(CALL(first_, RenamePlayer, "player: 'cat' name: 'cub' reason: 'r'"), IsOk());
  ASSERT_THAT(CALL(first_, RenamePlayer, "player: 'ann' name: 'amy' reason: 'r'"), IsOk());
  EXPECT_EQ(Leader(first_), "amy");
  EXPECT_EQ(CALL(first_, ListStandings, "")->total(), 2);
}

TEST_F(FreezeTest, ReplaysAreKeptForThePublicsAudit) {
  clock_ += absl::Seconds(900);
  EXPECT_THAT(CALL(first_, PruneReplays, "before: 1900000000"), IsRefusal("results_frozen"));
}

TEST_F(FreezeTest, AHostHearsOfAFreezeThatBeginsWithTheLastTick) {
  clock_ += absl::Seconds(899);
  first_.AwaitSeat("ann");
  first_.AwaitSeat("bob");
  const v1::ClaimedMatch match =
      CALL(first_, ClaimMatches, "host_id: 'h' address: 'h:1'")->matches(0);
  EXPECT_FALSE(match.access().frozen());
  clock_ += absl::Seconds(1);
  const v1::TickAck ack =
      CALL(first_, StoreTicks,
           absl::StrCat("writes { lease { season: 1 match: 1 fence: ", match.lease().fence(),
                        " } tick {} result { ticks: 1 seats {} seats {} } }"))
          ->acks(0);
  EXPECT_EQ(ack.outcome(), v1::WRITE_OUTCOME_STORED);
  EXPECT_TRUE(ack.frozen());
}

}  // namespace
}  // namespace darkforest::registry
