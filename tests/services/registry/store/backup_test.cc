#include "services/registry/store/backup.h"

#include <thread>

#include "tests/services/registry/store/databases.h"

namespace darkforest::registry {
namespace {

class BackupTest : public Databases, public testing::WithParamInterface<Kind> {
 protected:
  BackupTest() { Append(); }

  // One event, in three tables at once.
  void Append() {
    ASSERT_THAT(Transact(*store_,
                         [this] {
                           const uint64_t event = store_->LockSeason(1).value().last_event + 1;
                           store_->PutSeason({.id = 1, .last_event = event});
                           store_->AppendBatch(1, {event, event, std::string(5000, 'e')});
                           store_->PutPart({1, 1}, MatchPart::kReplay, absl::StrCat(event));
                         }),
                IsOk());
  }

  const std::string location_ = NewLocation(GetParam());
  const std::string file_ = folder_ / "backup";
  std::unique_ptr<Database> database_ = Database::Open(location_).value();
  std::unique_ptr<Store> store_ = database_->Connect();
};

INSTANTIATE_TEST_SUITE_P(, BackupTest, testing::Values(Kind::kSqlite, Kind::kPostgres), KindName);

TEST_P(BackupTest, HoldsOneMomentOfABusyDatabaseAndRestoresToEitherKind) {
  std::jthread writer([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) Append();
  });
  const uint64_t events = WriteBackup(location_, file_).value().events();
  writer = {};
  EXPECT_FALSE(store_->ListSeasons(absl::InfinitePast()).value()[0].from_backup);
  EXPECT_EQ(std::filesystem::status(file_).permissions(), std::filesystem::perms{0600});

  for (const Kind kind : {Kind::kSqlite, Kind::kPostgres}) {
    const Restored restored = RestoreBackup(file_, NewLocation(kind)).value();
    const std::unique_ptr<Store> store = restored.database->Connect();
    EXPECT_TRUE(store->ListSeasons(absl::InfinitePast()).value()[0].from_backup);
    EXPECT_EQ(store->ListSeasons(absl::InfinitePast()).value()[0].last_event, events);
    EXPECT_EQ(store->ReadBatches(1, 0, 1 << 30).value().size(), events);
    EXPECT_EQ(store->ReadPart({1, 1}, MatchPart::kReplay, 0, 99).value().bytes,
              absl::StrCat(events));
  }
}

TEST_P(BackupTest, OverwritesNothing) {
  ASSERT_THAT(WriteBackup(location_, file_), IsOk());
  EXPECT_THAT(WriteBackup(location_, file_), IsRefusal("file_exists"));
  store_.reset();
  database_.reset();
  EXPECT_THAT(RestoreBackup(file_, location_), IsRefusal("database_not_empty"));
}

TEST_P(BackupTest, ACutOrMissingFileRestoresNothing) {
  const std::string target = NewLocation(GetParam());
  EXPECT_THAT(RestoreBackup(file_, target), IsRefusal("invalid_database", "No such file"));
  ASSERT_THAT(WriteBackup(location_, file_), IsOk());
  std::filesystem::resize_file(file_, std::filesystem::file_size(file_) / 2);
  EXPECT_THAT(RestoreBackup(file_, target), IsRefusal("database_damaged", file_));
  EXPECT_THAT(Database::Open(target).value()->Connect()->ListSeasons(absl::InfinitePast()).value(),
              testing::IsEmpty());
}

}  // namespace
}  // namespace darkforest::registry
