#include <memory>
#include <string>

#include "common/base/hash.h"
#include "common/game/roll.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class RecoveryTest : public ClusterTest {
 protected:
  RecoveryTest() {
    first_.CreateSeason();
    first_.Register({"ann", "bob"});
  }

  // A new replica on a copy of the database, in which the row of ann's registration is edited.
  TestReplica& RestartWithEditedRow(const Edit& edit) {
    StopReplicas();
    SwitchTo(Copy([&edit](StoredBatch& batch) {
      if (batch.first_event == 2) edit(batch);
    }));
    return StartReplica();
  }

  void TakeSnapshot() { StartReplica({.snapshot_events = 3}).Poll(); }

  TestReplica& first_ = StartReplica();
};

TEST_F(RecoveryTest, AStartReadsTheSnapshotAndOnlyTheEventsAfterIt) {
  TakeSnapshot();
  first_.Register({"cat"});
  TestReplica& restarted = RestartWithEditedRow([](StoredBatch& batch) { batch.body.clear(); });
  EXPECT_EQ(restarted.Show("ann").number(), 1);
  EXPECT_EQ(restarted.Show("cat").number(), 3);
  EXPECT_THAT(restarted.warnings, IsEmpty());
}

TEST_F(RecoveryTest, ASnapshotStoredDuringALoadIsNotTakenForDamage) {
  TestReplica& loading = StartReplica();
  loading.store.before_snapshot_read = [this] {
    first_.Register({"cat"});
    TakeSnapshot();
  };
  EXPECT_THAT(loading.dispatcher.Refresh(), IsOk());
  EXPECT_FALSE(loading.store.before_snapshot_read);
  EXPECT_EQ(loading.Show("cat").number(), 3);
  EXPECT_THAT(loading.warnings, IsEmpty());
}

TEST_F(RecoveryTest, ADamagedSnapshotIsRebuiltFromTheLog) {
  TakeSnapshot();
  const auto expect_rebuilt = [this] {
    StopReplicas();
    TestReplica& restarted = StartReplica({.snapshot_events = 3});
    restarted.Poll();
    EXPECT_THAT(restarted.warnings, ElementsAre(HasSubstr("snapshot is damaged")));
    TestReplica& next = StartReplica();
    EXPECT_THAT(next.dispatcher.Refresh(), IsOk());
    EXPECT_THAT(next.warnings, IsEmpty());
  };
  const std::string sound = store_->ReadSnapshot(1).value();
  const uint64_t event = Snapshot::FromSummary(sound)->event();
  Write([&] { store_->PutSnapshotPart({.season = 1, .event = event}, "damaged"); });
  expect_rebuilt();
  for (const size_t byte : {size_t{0}, sound.size() / 2, sound.size() - 1}) {
    std::string damaged = sound;
    damaged[byte] ^= 1;
    const uint64_t latest = Row().last_event;
    Write([&] { store_->PutSnapshot(1, latest, damaged); });
    expect_rebuilt();
  }
}

TEST_F(RecoveryTest, OneReplicaTakesASnapshotAndStoresAPartBetweenCalls) {
  StopReplicas();
  const uint64_t due_at = 2 * Snapshot::kPlayersPerPart + 10;
  TestReplica& taker = StartReplica({.snapshot_events = due_at});
  TestReplica& other = StartReplica({.snapshot_events = due_at});
  other.Poll();
  for (uint64_t i = 0; i < due_at; ++i) SUBMIT(taker, Register, absl::StrCat("name: '", i, "'"));
  taker.Work();
  EXPECT_EQ(taker.store.snapshot_parts, 1);
  taker.Register({"between"});
  EXPECT_EQ(taker.store.snapshot_parts, 2);
  other.Register({"elsewhere"});
  Pass(3);
  EXPECT_EQ(taker.store.snapshot_parts, 3);
  EXPECT_EQ(other.store.snapshot_parts, 0);

  TestReplica& restarted = StartReplica();
  EXPECT_EQ(CALL(restarted, GetSeason, "")->season().players(), due_at + 4);
  EXPECT_THAT(restarted.warnings, IsEmpty());
}

TEST_F(RecoveryTest, AReplicaThatMeetsANewerEventSaysSoAndChangesNothing) {
  first_.CreateSeason();
  SeasonRow row = Row();
  Write([&] {
    v1::Event event;
    event.set_number(row.last_event + 1);
    event.set_time(kStart);
    event.GetReflection()->MutableUnknownFields(&event)->AddLengthDelimited(999, "");
    const LogWriter::OnEvent ignore = [](const auto&...) {};
    LogWriter writer(*store_, 1, {row.last_event, row.head}, ignore);
    writer.Append(event, {});
    writer.Flush();
    row.last_event = writer.tip().event;
    row.head = writer.tip().head;
    store_->PutSeason(row);
  });
  for (TestReplica* replica : {&first_, &StartReplica()}) {
    const int committed = replica->store.committed;
    Pass(5);
    EXPECT_THAT(CALL(*replica, GetSeason, "season: 1"), IsRefusal("too_old", "season 1: event 4"));
    EXPECT_THAT(CALL(*replica, Register, "season: 2 name: 'cat'"), IsRefusal("too_old"));
    EXPECT_EQ(replica->store.committed, committed);
    EXPECT_THAT(replica->warnings, IsEmpty());
  }
}

TEST_F(RecoveryTest, AnOlderCopyPutBackWhileNoRegistryRanRevealsNoSecretTwice) {
  std::unique_ptr<Database> earlier = Copy();
  const std::string revealed = CALL(first_, CheckIn, "nonce: 0", "ann")->check_in().secret();
  StopReplicas();
  SwitchTo(std::move(earlier));

  TestReplica& restarted = StartReplica();
  EXPECT_THAT(CALL(restarted, CheckIn, "nonce: 0", "ann"), IsRefusal("wrong_nonce"));
  EXPECT_NE(CALL(restarted, CheckIn, "nonce: 1", "ann")->check_in().secret(), revealed);
  // One who reads their nonce first is never refused.
  const v1::Player bob = restarted.Show("bob");
  const auto roll = CALL(restarted, CheckIn, absl::StrCat("nonce: ", bob.nonce()), "bob");
  EXPECT_EQ(AsView(Commitment(SecretOrZeros(roll->check_in().secret()))), bob.commitment());
  EXPECT_THAT(EventsOf(v1::Event::kSecretReplaced), SizeIs(2));
}

TEST_F(RecoveryTest, OnlyAGapLongerThanOutageAfterVoidsRunningMatches) {
  first_.AwaitSeat("ann");
  first_.AwaitSeat("bob");
  for (const int gap : {60, 61}) {
    StopReplicas();
    Pass(gap);
    StartReplica().Poll();
    EXPECT_THAT(EventsOf(v1::Event::kMatchVoided), SizeIs(gap - 60));
  }
  EXPECT_THAT(store_->ListLeases().value(), IsEmpty());
}

TEST_F(RecoveryTest, AChangedByteInTheLogIsReported) {
  TestReplica& restarted = RestartWithEditedRow([](StoredBatch& batch) { batch.body[20] ^= 1; });
  EXPECT_THAT(CALL(restarted, GetSeason, ""), IsRefusal("damaged_log", "event 2 of season 1"));
  EXPECT_THAT(CALL(restarted, Register, "name: 'cat'"), IsRefusal("damaged_log"));
  EXPECT_THAT(restarted.warnings, ElementsAre(HasSubstr("checksum")));
}

TEST_F(RecoveryTest, AMissingRowIsReported) {
  TestReplica& restarted = RestartWithEditedRow([](StoredBatch& batch) { batch.body.clear(); });
  EXPECT_THAT(CALL(restarted, GetSeason, ""), IsRefusal("damaged_log", "is missing"));
}

TEST_F(RecoveryTest, AnEditWithAFreshChecksumBreaksTheChain) {
  TestReplica& restarted = RestartWithEditedRow([](StoredBatch& batch) {
    batch.body.resize(batch.body.size() - sizeof(Bytes32));
    batch.body.replace(batch.body.find("ann"), 3, "eve");
    batch.body += AsString(Sha256({batch.body}));
  });
  EXPECT_THAT(CALL(restarted, GetSeason, ""), IsRefusal("damaged_log", "lead to its head"));
}

TEST_F(RecoveryTest, ADamagedSeasonLeavesTheOthersRunning) {
  TestReplica& restarted = RestartWithEditedRow([](StoredBatch& batch) { batch.body.clear(); });
  EXPECT_EQ(restarted.CreateSeason(), 2);
  EXPECT_THAT(CALL(restarted, Register, "season: 2 name: 'cat'"), IsOk());
  EXPECT_THAT(CALL(restarted, ListSeasons, "").value().seasons(), SizeIs(2));
  EXPECT_THAT(CALL(restarted, Heartbeat, ""), IsRefusal("damaged_log"));
}

TEST_F(RecoveryTest, ARewindReplacesTheSecretsThatPlayersMayHaveSeen) {
  first_.AwaitSeat("ann");
  first_.AwaitSeat("bob");
  std::unique_ptr<Database> earlier = Copy();
  const std::string revealed = CALL(first_, CheckIn, "nonce: 0", "ann")->check_in().secret();
  SwitchTo(std::move(earlier));

  EXPECT_THAT(CALL(first_, CheckIn, "nonce: 0", "ann"), IsRefusal("wrong_nonce"));
  const auto again = CALL(first_, CheckIn, "nonce: 1", "ann");
  ASSERT_THAT(again, IsOk());
  EXPECT_NE(again->check_in().secret(), revealed);
  ASSERT_THAT(EventsOf(v1::Event::kRestored), SizeIs(1));
  EXPECT_TRUE(EventsOf(v1::Event::kRestored)[0].restored().rewound());
  EXPECT_THAT(EventsOf(v1::Event::kMatchVoided), SizeIs(1));
  EXPECT_THAT(store_->ListLeases().value(), IsEmpty());
}

TEST_F(RecoveryTest, ARewindIsNoticedAfterANewReplicaHasWrittenPastIt) {
  std::unique_ptr<Database> earlier = Copy();
  first_.Register({"lost"});
  SwitchTo(std::move(earlier));
  StartReplica().Register({"cat", "dan"});
  first_.Poll();
  EXPECT_THAT(EventsOf(v1::Event::kRestored), SizeIs(1));
  EXPECT_THAT(EventsOf(v1::Event::kSecretReplaced), SizeIs(4));
}

TEST_F(RecoveryTest, ARewindIsNoticedAfterAFailedCommitToo) {
  std::unique_ptr<Database> earlier = Copy();
  first_.Register({"lost"});
  first_.store.commits = FaultyStore::Commits::kFail;
  EXPECT_THAT(CALL(first_, Register, "name: 'cat'"), IsRefusal("database_unavailable"));
  SwitchTo(std::move(earlier));
  first_.store.commits = FaultyStore::Commits::kSucceed;
  Pass(2);
  EXPECT_THAT(EventsOf(v1::Event::kRestored), SizeIs(1));
}

TEST_F(RecoveryTest, ABackupRecordsItsRestoreOnce) {
  StopReplicas();
  SeasonRow row = Row();
  row.from_backup = true;
  Write([&] { store_->PutSeason(row); });
  ASSERT_THAT(RecordRestore(*store_, SeedFromNumber(99)), IsOk());
  StartReplica().Poll();
  ASSERT_THAT(EventsOf(v1::Event::kRestored), SizeIs(1));
  EXPECT_FALSE(EventsOf(v1::Event::kRestored)[0].restored().rewound());
  EXPECT_THAT(EventsOf(v1::Event::kSecretReplaced), SizeIs(2));
}

}  // namespace
}  // namespace darkforest::registry
