#include <numeric>
#include <thread>
#include <vector>

#include "absl/time/clock.h"
#include "tests/services/registry/store/databases.h"
#include "tests/simulation/world/memory_database.h"

namespace darkforest::registry {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::IsEmpty;

const std::string kAwkwardBytes("\0\xff'$1;\\\0", 8);
const absl::Time kSomeTime = absl::FromUnixMicros(1'800'000'000'123'456);

class StoreTest : public Databases, public testing::WithParamInterface<Kind> {
 protected:
  void Commit(const std::function<void()>& write) { ASSERT_THAT(Transact(*store_, write), IsOk()); }

  std::unique_ptr<Store> Connect() {
    return database_ ? database_->Connect() : simulated_.Inspect();
  }

  simulation::World world_{1, simulation::Sabotage::kNone};
  simulation::MemoryDatabase simulated_{world_};
  std::unique_ptr<Database> database_ =
      GetParam() == Kind::kSimulated ? nullptr : Database::Open(NewLocation(GetParam())).value();
  std::unique_ptr<Store> store_ = Connect();
};

// The simulator's database has no real clock, and is for one thread.
class SqlStoreTest : public StoreTest {};

INSTANTIATE_TEST_SUITE_P(, StoreTest,
                         testing::Values(Kind::kSqlite, Kind::kPostgres, Kind::kMemory,
                                         Kind::kSimulated),
                         KindName);
INSTANTIATE_TEST_SUITE_P(, SqlStoreTest,
                         testing::Values(Kind::kSqlite, Kind::kPostgres, Kind::kMemory), KindName);

TEST_P(StoreTest, KeepsSeasonsExactly) {
  const SeasonRow first = {1, uint64_t{1} << 40, {}, kSomeTime, {}, kSomeTime, true, kSomeTime, 9};
  const SeasonRow second = {2, 7, {1, 0, 255}, kSomeTime + absl::Seconds(1), absl::Microseconds(5)};
  Commit([&] {
    EXPECT_EQ(store_->LockSeason(2).value().id, 2);
    store_->PutSeason({.id = 2, .break_began_at = kSomeTime, .failing_since = kSomeTime});
    store_->PutSeason(second);
    store_->PutSeason(first);
    EXPECT_EQ(store_->LockSeason(2).value().last_event, 7);
  });
  EXPECT_THAT(Connect()->ListSeasons(absl::InfinitePast()).value(), ElementsAre(first, second));
  EXPECT_THAT(store_->ListSeasons(second.noted_at).value(), ElementsAre(second));
  EXPECT_EQ(store_->ReadSeason(1).value(), first);
  EXPECT_EQ(store_->ReadSeason(3).value(), SeasonRow{.id = 3});
}

TEST_P(StoreTest, ReadsBatchesFromTheOneThatHoldsAnEvent) {
  Commit([&] {
    store_->AppendBatch(1, {1, 3, "a"});
    store_->AppendBatch(1, {4, 9, kAwkwardBytes});
    store_->AppendBatch(1, {10, 10, ""});
    store_->AppendBatch(1, {11, 12, "d"});
    store_->AppendBatch(2, {1, 5, "other season"});
  });
  EXPECT_THAT(store_->ReadBatches(1, 5, 2).value(),
              ElementsAre(FieldsAre(4, 9, kAwkwardBytes), FieldsAre(10, 10, "")));
  EXPECT_THAT(store_->ReadBatches(1, UINT64_MAX, 2).value(), IsEmpty());
}

TEST_P(StoreTest, NeverReplacesABatch) {
  Commit([&] { store_->AppendBatch(1, {1, 3, "first"}); });
  EXPECT_THAT(Transact(*store_, [&] { store_->AppendBatch(1, {1, 3, "again"}); }),
              IsRefusal("database_unavailable"));
  EXPECT_THAT(store_->ReadBatches(1, 1, 2).value(), ElementsAre(FieldsAre(1, 3, "first")));
}

TEST_P(StoreTest, ReplacesALargeSnapshot) {
  EXPECT_EQ(store_->ReadSnapshot(1).value(), "");
  const std::string large = std::string(10 << 20, 's') + kAwkwardBytes;
  Commit([&] { store_->PutSnapshot(1, 1, "old"); });
  Commit([&] { store_->PutSnapshot(1, 2, large); });
  EXPECT_TRUE(store_->ReadSnapshot(1).value() == large);
}

TEST_P(StoreTest, KeepsASnapshotsPartsUntilALaterOneIsWhole) {
  const auto part = [](uint64_t event) { return SnapshotPartId{1, 0, event}; };
  Commit([&] {
    store_->PutSnapshotPart(part(10), "first");
    store_->PutSnapshot(1, 10, "summary");
    store_->PutSnapshotPart(part(20), "second");
    store_->PutSnapshotPart(part(30), kAwkwardBytes);
  });
  EXPECT_EQ(store_->ReadSnapshotPart(part(10)).value(), "first");
  Commit([&] {
    store_->PutSnapshot(1, 30, "summary");
    store_->PutSnapshotPart(part(40), "fourth");
  });
  EXPECT_EQ(store_->ReadSnapshotPart(part(10)).value(), "");
  EXPECT_EQ(store_->ReadSnapshotPart(part(20)).value(), "");
  EXPECT_EQ(store_->ReadSnapshotPart(part(30)).value(), kAwkwardBytes);
}

TEST_P(StoreTest, KeepsTheLaterOfTwoSnapshotsUnlessTheLogEndsBeforeIt) {
  const auto put_after_log_ends_at = [&](uint64_t last_event) {
    Commit([&] {
      ASSERT_THAT(store_->LockSeason(1), IsOk());
      store_->PutSeason({.id = 1, .last_event = last_event});
      store_->PutSnapshot(1, 20, "later");
      store_->PutSnapshot(1, 10, "earlier");
    });
    return store_->ReadSnapshot(1).value();
  };
  EXPECT_EQ(put_after_log_ends_at(20), "later");
  EXPECT_EQ(put_after_log_ends_at(19), "earlier");
}

TEST_P(StoreTest, ListsThoseSeenWaitingSinceAMoment) {
  std::vector<uint32_t> many(2500);
  std::iota(many.begin(), many.end(), 1);
  Commit([&] {
    store_->MarkWaiting(1, many, kSomeTime);
    store_->MarkWaiting(1, {9, 4}, kSomeTime + absl::Microseconds(1));
    store_->MarkWaiting(2, {5}, kSomeTime + absl::Seconds(1));
  });
  EXPECT_THAT(store_->ListWaiting(1, kSomeTime).value(), ElementsAre(4, 9));
  EXPECT_EQ(store_->ListWaiting(1, absl::InfinitePast()).value(), many);
}

TEST_P(StoreTest, AHostThatIsLeavingStaysSo) {
  Commit([&] {
    store_->PutHost({"b", {}, true});
    store_->PutHost({"b", kSomeTime, false});
    store_->PutHost({"a", kSomeTime, false});
    store_->PutHost({"c", kSomeTime, false});
    store_->DeleteHost("c");
  });
  EXPECT_THAT(store_->ListHosts().value(),
              ElementsAre(FieldsAre("a", kSomeTime, false), FieldsAre("b", kSomeTime, true)));
}

TEST_P(StoreTest, ListsOpenLeasesAndLocksAny) {
  Commit([&] {
    store_->PutLease({.id = {1, 1}, .state = LeaseState::kScored});
    store_->PutLease({.id = {2, 1}, .needs_runner = true});
    store_->PutLease(
        {{2, 1}, LeaseState::kLostTicks, 3, "host", "h:1", kSomeTime, 4, 5, UINT64_MAX, true});
  });
  const auto open = FieldsAre(MatchId{2, 1}, LeaseState::kLostTicks, 3, "host", "h:1", kSomeTime, 4,
                              5, UINT64_MAX, true);
  EXPECT_THAT(store_->ListLeases().value(), ElementsAre(open));
  Commit([&] {
    EXPECT_THAT(store_->LockLeases({{1, 1}, {1, 2}, {2, 1}}).value(),
                ElementsAre(Field(&LeaseRow::state, LeaseState::kScored), open));
    store_->DeleteLeasesUpTo({1, 5});
    EXPECT_THAT(store_->LockLeases({{1, 1}, {2, 1}}).value(), ElementsAre(open));
  });
}

TEST_P(StoreTest, FindsAPlayersLatestBotLogAndDeletesAMatchs) {
  BotStore& bots = store_->bots();
  Commit([&] {
    for (const uint32_t match : {1, 3, 4, 6}) bots.PutBotLog({1, match}, 7, absl::StrCat(match));
    bots.PutBotLog({1, 5}, 8, "another player's");
    bots.PutBotLog({1, 3}, 7, kAwkwardBytes);
    bots.DeleteBotLogs({1, 4});
  });
  EXPECT_EQ(bots.ReadBotLog({1, 5}, 7).value(), kAwkwardBytes);
  EXPECT_EQ(bots.ReadBotLog({2, 5}, 7).value(), "");
}

TEST_P(StoreTest, PagesAndDeletesOneMatchsTicks) {
  Commit([&] {
    for (uint32_t tick = 0; tick < 12; ++tick) store_->AppendTick({1, 1}, tick, absl::StrCat(tick));
    store_->AppendTick({1, 2}, 0, {});
  });
  EXPECT_THAT(store_->ReadTicks({1, 1}, 8, 3).value(), ElementsAre("8", "9", "10"));
  Commit([&] { store_->DeleteTicks({1, 1}); });
  EXPECT_THAT(store_->ReadTicks({1, 1}, 0, 3).value(), IsEmpty());
  EXPECT_THAT(store_->ReadTicks({1, 2}, 0, 3).value(), ElementsAre(""));
}

TEST_P(StoreTest, SlicesPartsByBytes) {
  Commit([&] {
    store_->PutPart({1, 1}, MatchPart::kReplay, "old");
    store_->PutPart({1, 1}, MatchPart::kReplay, kAwkwardBytes);
    store_->PutPart({1, 1}, MatchPart::kAccess, "");
  });
  const auto slice = [&](MatchPart part, uint64_t offset) {
    return store_->ReadPart({1, 1}, part, offset, 3);
  };
  EXPECT_THAT(slice(MatchPart::kReplay, 1).value(), FieldsAre(kAwkwardBytes.substr(1, 3), 8));
  EXPECT_THAT(slice(MatchPart::kReplay, 9).value(), FieldsAre("", 8));
  Commit([&] { store_->DeletePart({1, 1}, MatchPart::kReplay); });
  EXPECT_TRUE(absl::IsNotFound(slice(MatchPart::kReplay, 0).status()));
  EXPECT_THAT(slice(MatchPart::kAccess, 0).value(), FieldsAre("", 0));
}

TEST_P(StoreTest, RollbackUndoesEverything) {
  ASSERT_THAT(store_->Begin(), IsOk());
  store_->PutSeason({.id = 1});
  store_->Rollback();
  store_->Rollback();
  EXPECT_THAT(store_->ListSeasons(absl::InfinitePast()).value(), IsEmpty());
}

TEST_P(StoreTest, OneFailedWriteFailsItsWholeTransactionAndNoOther) {
  EXPECT_THAT(Transact(*store_,
                       [&] {
                         store_->AppendTick({1, 1}, 0, "first");
                         store_->AppendTick({1, 1}, 0, "again");
                         EXPECT_FALSE(store_->ListSeasons(absl::InfinitePast()).ok());
                         store_->PutSeason({.id = 1});
                       }),
              IsRefusal("database_unavailable"));
  EXPECT_THAT(store_->ListSeasons(absl::InfinitePast()).value(), IsEmpty());
  Commit([&] { store_->AppendTick({1, 1}, 0, "afresh"); });
}

TEST_P(SqlStoreTest, TheClockRunsInsideATransaction) {
  Commit([&] {
    const absl::Time before = store_->Now().value();
    EXPECT_LT(absl::AbsDuration(before - absl::Now()), absl::Minutes(1));
    absl::SleepFor(absl::Milliseconds(2));
    EXPECT_GT(store_->Now().value(), before);
  });
}

TEST_P(SqlStoreTest, LocksOrderConcurrentWritersEvenOfANewSeason) {
  Commit([&] { store_->PutLease({.id = {1, 1}}); });
  const auto count_up = [this] {
    const std::unique_ptr<Store> store = Connect();
    const auto next_event = [&] {
      store->PutSeason({.id = 1, .last_event = store->LockSeason(1).value().last_event + 1});
    };
    const auto next_fence = [&] {
      store->PutLease({.id = {1, 1}, .fence = store->LockLeases({{1, 1}}).value()[0].fence + 1});
    };
    for (int i = 0; i < 20; ++i) {
      EXPECT_THAT(Transact(*store, next_event), IsOk());
      EXPECT_THAT(Transact(*store, next_fence), IsOk());
    }
  };
  {
    const std::jthread writers[] = {std::jthread(count_up), std::jthread(count_up),
                                    std::jthread(count_up)};
  }
  EXPECT_EQ(store_->ListSeasons(absl::InfinitePast()).value()[0].last_event, 60);
  EXPECT_EQ(store_->ListLeases().value()[0].fence, 60);
}

}  // namespace
}  // namespace darkforest::registry
