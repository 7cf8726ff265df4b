#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/hash.h"
#include "services/registry/log/event_reader.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::SizeIs;

class BatchTest : public ClusterTest {
 protected:
  BatchTest() {
    first_.CreateSeason();
    first_.Register({"ann", "bob"});
  }

  TestReplica& first_ = StartReplica();
  TestReplica& second_ = StartReplica();
};

TEST_F(BatchTest, CallsThatWaitTogetherShareOneCommit) {
  const int before = first_.store.committed;
  const auto ann = SUBMIT(first_, CheckIn, "nonce: 0", "ann");
  const auto bob = SUBMIT(first_, CheckIn, "nonce: 0", "bob");
  EXPECT_FALSE(ann->has_value());
  first_.Work();
  EXPECT_EQ(first_.store.committed, before + 1);
  EXPECT_EQ(ann->value()->receipt().event(), 4);
  EXPECT_EQ(bob->value()->receipt().event(), 5);
}

TEST_F(BatchTest, AReceiptIsTheHeadOfTheChainOverTheStoredBytes) {
  const v1::Receipt receipt = CALL(first_, CheckIn, "nonce: 0", "ann")->receipt();
  const v1::WatchEventsResponse log = EventReader(*store_, 1).EventsAfter(0, true).value();
  Bytes32 head{};
  for (const std::string& event : log.stored()) head = NextHead(head, event);
  EXPECT_THAT(log.stored(), SizeIs(receipt.event()));
  EXPECT_EQ(AsString(head), receipt.head());
}

TEST_F(BatchTest, ReadsTakeNoLockAndRefusalsCommitNothing) {
  const int transactions = first_.store.transactions;
  const int committed = first_.store.committed;
  EXPECT_THAT(CALL(first_, GetSeason, ""), IsOk());
  EXPECT_THAT(CALL(first_, Heartbeat, ""), IsOk());
  EXPECT_EQ(first_.store.transactions, transactions);
  EXPECT_THAT(CALL(first_, Register, "name: 'ann'"), IsRefusal("name_taken"));
  EXPECT_EQ(first_.store.committed, committed);
}

TEST_F(BatchTest, ARetryAtAnotherReplicaGetsTheStoredReply) {
  const auto rolled = CALL(first_, CheckIn, "nonce: 0", "ann");
  const auto retried = CALL(second_, CheckIn, "nonce: 0", "ann");
  ASSERT_THAT(retried, IsOk());
  EXPECT_TRUE(retried->repeat());
  EXPECT_EQ(retried->check_in().SerializeAsString(), rolled->check_in().SerializeAsString());
  EXPECT_THAT(EventsOf(v1::Event::kCheckedIn), SizeIs(1));
}

TEST_F(BatchTest, ABatchSeesWhatWasWrittenWhileItWaitedForTheLock) {
  first_.store.before_begin = [this] { second_.Register({"cat"}); };
  EXPECT_THAT(CALL(first_, Register, "name: 'cat'"), IsRefusal("name_taken"));
}

TEST_F(BatchTest, ReplicasThatCreateSeasonsAtOnceGetDifferentNumbers) {
  first_.store.before_begin = [this] { EXPECT_EQ(second_.CreateSeason(), 2); };
  EXPECT_EQ(first_.CreateSeason(), 3);
}

TEST_F(BatchTest, ARetriedCreationFindsItsSeason) {
  const std::string request =
      absl::StrCat("request_id: 'x' settings { name: 'B' mode: MODE_FOREVER start: ", kStart, " }");
  first_.store.commits = FaultyStore::Commits::kSucceedUnheard;
  EXPECT_THAT(CALL(first_, CreateSeason, request), IsRefusal("database_unavailable"));
  EXPECT_EQ(CALL(second_, CreateSeason, request)->season().id(), 2);
  EXPECT_THAT(CALL(first_, ListSeasons, "")->seasons(), SizeIs(2));
}

TEST_F(BatchTest, AFailedCommitLeavesNothingInMemory) {
  first_.store.commits = FaultyStore::Commits::kFail;
  EXPECT_THAT(CALL(first_, CheckIn, "nonce: 0", "ann"), IsRefusal("database_unavailable"));
  EXPECT_EQ(first_.Show("ann").nonce(), 0);
  first_.store.commits = FaultyStore::Commits::kSucceed;
  EXPECT_FALSE(CALL(first_, CheckIn, "nonce: 0", "ann").value().repeat());
}

TEST_F(BatchTest, ACommitWhoseAnswerWasLostCountsOnce) {
  first_.store.commits = FaultyStore::Commits::kSucceedUnheard;
  EXPECT_THAT(CALL(first_, CheckIn, "nonce: 0", "ann"), IsRefusal("database_unavailable"));
  first_.store.commits = FaultyStore::Commits::kSucceed;
  EXPECT_TRUE(CALL(first_, CheckIn, "nonce: 0", "ann").value().repeat());
  EXPECT_THAT(EventsOf(v1::Event::kCheckedIn), SizeIs(1));
  EXPECT_THAT(EventsOf(v1::Event::kRestored), SizeIs(0));
}

TEST_F(BatchTest, MoreThanABatchHoldsIsCommittedInSeveral) {
  TestReplica& small = StartReplica({.batch_events = 2});
  for (int i = 0; i < 5; ++i) SUBMIT(small, Register, absl::StrCat("name: 'p", i, "'"));
  small.Work();
  EXPECT_EQ(small.store.committed, 3);

  Pass(1000);
  EXPECT_EQ(CALL(small, Heartbeat, "")->seasons(0).lapses(), 7);
  EXPECT_THAT(EventsOf(v1::Event::kDisqualified), SizeIs(7));
}

TEST_F(BatchTest, ALargeBatchIsCutIntoRows) {
  for (int i = 0; i < 600; ++i) SUBMIT(first_, Register, absl::StrCat("name: 'p", i, "'"));
  first_.Work();
  EXPECT_THAT(store_->ReadBatches(1, 4, 10).value(), SizeIs(2));
  EXPECT_EQ(CALL(second_, GetSeason, "")->season().players(), 602);
}

TEST_F(BatchTest, AFloodOfListsHoldsUpNoCheckIn) {
  Pending<v1::ListStandingsResponse> last_list;
  for (int i = 0; i < 100; ++i) last_list = SUBMIT(first_, ListStandings, "");
  EXPECT_THAT(CALL(first_, CheckIn, "nonce: 0", "ann"), IsOk());
  EXPECT_FALSE(last_list->has_value());
  while (first_.dispatcher.has_work()) first_.Work();
  EXPECT_THAT(last_list->value(), IsOk());
}

TEST_F(BatchTest, APlayersHistoryComesNewestFirst) {
  for (int nonce = 0; nonce < 3; ++nonce) {
    for (const char* name : {"ann", "bob"}) {
      ASSERT_THAT(CALL(first_, CheckIn, absl::StrCat("nonce: ", nonce), name), IsOk());
    }
  }
  const auto ann = CALL(second_, GetPlayer, "player: 'ann' check_ins: 2");
  ASSERT_THAT(ann->check_ins(), SizeIs(2));
  EXPECT_EQ(ann->check_ins(0).number(), 8);
  EXPECT_EQ(ann->check_ins(1).number(), 6);
}

TEST_F(BatchTest, ACallWithoutASeasonMeansItsTokensOrTheOnlyOpenOne) {
  first_.CreateSeason();
  EXPECT_EQ(CALL(first_, GetSeason, "", "ann")->season().id(), 1);
  EXPECT_THAT(CALL(first_, GetSeason, ""), IsRefusal("ambiguous_season", "1, 2"));
  EXPECT_THAT(CALL(first_, GetSeason, "season: 3"), IsRefusal("unknown_season"));
  ASSERT_THAT(CALL(first_, EndSeason, "season: 1"), IsOk());
  EXPECT_EQ(CALL(first_, GetSeason, "")->season().id(), 2);
}

TEST_F(BatchTest, ATokenBelongsToOneSeason) {
  first_.CreateSeason();
  EXPECT_THAT(
      CALL(first_, Register, absl::StrCat("season: 2 name: 'x' token: '", TokenOf("ann"), "'")),
      IsRefusal("token_in_use"));
}

TEST_F(BatchTest, SeasonsAreListedAPageAtATime) {
  first_.CreateSeason();
  const auto page = CALL(first_, ListSeasons, "page_size: 1");
  ASSERT_THAT(page->seasons(), SizeIs(1));
  const auto last =
      CALL(first_, ListSeasons, absl::StrCat("page_token: '", page->next_page_token(), "'"));
  ASSERT_THAT(last->seasons(), SizeIs(1));
  EXPECT_EQ(last->seasons(0).id(), 2);
  EXPECT_EQ(last->next_page_token(), "");
}

class SequencerTest : public ClusterTest {
 protected:
  SequencerTest() {
    first_.CreateSeason("check_in { sequencer: true }");
    second_.Poll();
    first_.Register({"ann"});
  }

  TestReplica& first_ = StartReplica();
  TestReplica& second_ = StartReplica();
};

TEST_F(SequencerTest, AValueStoredByAnotherReplicaAnswersTheCheckInAndItsRetry) {
  const auto waiting = SUBMIT(first_, CheckIn, "nonce: 0", "ann");
  const auto retry = SUBMIT(first_, CheckIn, "nonce: 0", "ann");
  first_.Work();
  Pass(2);
  EXPECT_FALSE(waiting->has_value());

  const std::string value(32, 'v');
  const auto set = CALL(second_, SetRandom,
                        absl::StrCat("random { round: 1 value: '", value,
                                     "' published_at_ms: ", absl::ToUnixMillis(clock_), " }"));
  EXPECT_EQ(set.value().released(), 1);
  first_.Poll();
  EXPECT_EQ(waiting->value().value().check_in().sequencer_value(), value);
  EXPECT_EQ(retry->value().value().check_in().sequencer_value(), value);
}

TEST_F(SequencerTest, WithoutAValueTheCheckInFailsThoughNobodyCalls) {
  const auto waiting = SUBMIT(first_, CheckIn, "nonce: 0", "ann");
  first_.Work();
  Pass(12);
  EXPECT_TRUE(absl::IsUnavailable(waiting->value().status()));
  EXPECT_EQ(first_.Show("ann").nonce(), 0);
}

}  // namespace
}  // namespace darkforest::registry
