#include <memory>
#include <string>

#include "common/core/hash.h"
#include "tests/services/registry/ledger/cluster.h"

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

  TestReplica& first_ = StartReplica({.snapshot_events = 3});
};

TEST_F(RecoveryTest, AStartReadsTheSnapshotAndOnlyTheEventsAfterIt) {
  first_.Poll();
  ASSERT_THAT(CALL(first_, CheckIn, "nonce: 0", "ann"), IsOk());
  TestReplica& restarted = RestartWithEditedRow([](StoredBatch& batch) { batch.body.clear(); });
  EXPECT_EQ(restarted.Show("ann").nonce(), 1);
  EXPECT_THAT(restarted.warnings, IsEmpty());
}

TEST_F(RecoveryTest, ADamagedSnapshotIsRebuiltFromTheLog) {
  first_.Poll();
  const std::string sound = store_->ReadSnapshot(1).value();
  for (const size_t byte : {size_t{0}, sound.size() / 2, sound.size() - 1}) {
    std::string damaged = sound;
    damaged[byte] ^= 1;
    Write([&] { store_->PutSnapshot(1, damaged); });
    TestReplica& restarted = StartReplica({.snapshot_events = 3});
    restarted.Poll();
    EXPECT_THAT(restarted.warnings, ElementsAre(HasSubstr("snapshot is damaged")));
    EXPECT_EQ(store_->ReadSnapshot(1).value(), sound);
  }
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

  const auto again = CALL(first_, CheckIn, "nonce: 0", "ann");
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
