#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

class TimeTest : public ClusterTest {
 protected:
  TimeTest() {
    first_.CreateSeason("check_in { interval_seconds: 100 grace_seconds: 10 }");
    first_.Register({"ann"});
  }

  static int64_t NowAt(TestReplica& replica) {
    return CALL(replica, GetSeason, "")->season().now();
  }

  TestReplica& first_ = StartReplica();
};

TEST_F(TimeTest, TheRunningNoteSettlesNothing) {
  Pass(200);
  EXPECT_THAT(Events(), SizeIs(2));
  EXPECT_EQ(CALL(first_, Heartbeat, "")->seasons(0).lapses(), 1);
  EXPECT_EQ(Events().back().time(), kStart + 100);
  EXPECT_EQ(CALL(first_, Heartbeat, "")->seasons(0).lapses(), 0);
}

TEST_F(TimeTest, AnyReadRecordsWhatIsDue) {
  Pass(100);
  EXPECT_FALSE(first_.Show("ann").active());
  EXPECT_THAT(EventsOf(v1::Event::kDisqualified), SizeIs(1));
}

TEST_F(TimeTest, AnAbsenceIsCreditedOnceHoweverManyReplicasReturn) {
  Pass(10);
  StopReplicas();
  Pass(500);
  TestReplica& returned = StartReplica();
  StartReplica();
  Pass(5);
  ASSERT_THAT(EventsOf(v1::Event::kOutage), SizeIs(1));
  EXPECT_EQ(returned.Show("ann").deadline(), kStart + 100 + 501);
}

TEST_F(TimeTest, AReadThatComesBeforeTheFirstPollSeesTheCredit) {
  StopReplicas();
  Pass(70);
  EXPECT_EQ(StartReplica().Show("ann").deadline(), kStart + 170);
}

TEST_F(TimeTest, AnAbsenceIsAnOutageOnceItTakesHalfOfGrace) {
  for (const int gap : {4, 5}) {
    StopReplicas();
    Pass(gap);
    EXPECT_EQ(StartReplica().Show("ann").deadline(), kStart + (gap == 4 ? 100 : 105));
  }
}

TEST_F(TimeTest, WithALongGraceOutageAfterDecides) {
  ASSERT_THAT(CALL(first_, UpdateSeason, "changes { check_in { grace_seconds: 3600 } }"), IsOk());
  StopReplicas();
  Pass(60);
  EXPECT_EQ(StartReplica().Show("ann").deadline(), kStart + 100);
}

TEST_F(TimeTest, TheTimeBetweenNotesIsNoOutageHoweverShortTheGrace) {
  ASSERT_THAT(CALL(first_, UpdateSeason, "changes { check_in { grace_seconds: 1 } }"), IsOk());
  for (int poll = 0; poll < 20; ++poll) {
    clock_ += absl::Milliseconds(250);
    first_.Poll();
  }
  EXPECT_THAT(EventsOf(v1::Event::kOutage), IsEmpty());
}

TEST_F(TimeTest, TimeInWhichOnlyTheNoteCouldBeWrittenIsAnOutageOnEveryReplica) {
  TestReplica& second = StartReplica();
  Pass(90);
  const std::string check_in = absl::StrCat("nonce: ", first_.Show("ann").nonce());
  first_.store.commits = second.store.commits = FaultyStore::Commits::kFailWithEvents;
  Pass(41, [&] { EXPECT_FALSE(CALL(first_, CheckIn, check_in, "ann").ok()); });
  second.store.commits = FaultyStore::Commits::kSucceed;
  EXPECT_EQ(second.Show("ann").deadline(), kStart + 100 + 41);
  Pass(8);
  EXPECT_THAT(EventsOf(v1::Event::kOutage), SizeIs(1));
}

TEST_F(TimeTest, TimeInWhichNothingCouldBeWrittenIsAnOutage) {
  first_.store.commits = FaultyStore::Commits::kFail;
  Pass(150);
  first_.store.commits = FaultyStore::Commits::kSucceed;
  EXPECT_EQ(first_.Show("ann").deadline(), kStart + 250);
}

TEST_F(TimeTest, AClockSetBackNeitherTurnsASeasonBackNorFreezesIt) {
  Pass(10);
  clock_ -= absl::Hours(1);
  Pass(1);
  EXPECT_EQ(NowAt(StartReplica()), kStart + 10);
  Pass(110);
  EXPECT_EQ(first_.Show("ann").out_at(), kStart + 100);
  EXPECT_THAT(EventsOf(v1::Event::kOutage), IsEmpty());
}

TEST_F(TimeTest, ASeasonComesBackIntoStepWithTheClock) {
  Pass(10);
  clock_ -= absl::Seconds(5);
  Pass(60);
  EXPECT_EQ(NowAt(first_), absl::ToUnixSeconds(clock_));
}

TEST_F(TimeTest, PuttingTheClockRightAgainIsNoOutage) {
  clock_ -= absl::Hours(1);
  Pass(10);
  clock_ += absl::Hours(1);
  Pass(10);
  EXPECT_EQ(NowAt(first_), kStart + 20);
  EXPECT_THAT(EventsOf(v1::Event::kOutage), IsEmpty());
}

}  // namespace
}  // namespace darkforest::registry
