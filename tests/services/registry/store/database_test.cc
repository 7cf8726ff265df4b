#include <sys/resource.h>

#include <csignal>
#include <future>
#include <optional>
#include <vector>

#include "common/system/files.h"
#include "services/registry/store/schema.h"
#include "tests/services/registry/store/databases.h"

namespace darkforest::registry {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;
using testing::Not;

class SchemaTest : public Databases, public testing::WithParamInterface<Kind> {
 protected:
  const std::string location_ = NewLocation(GetParam());
};

INSTANTIATE_TEST_SUITE_P(, SchemaTest, testing::Values(Kind::kSqlite, Kind::kPostgres), KindName);

TEST_P(SchemaTest, ANewerOneIsRefused) {
  ASSERT_THAT(Database::Open(location_), IsOk());
  ASSERT_THAT(RawSql(location_)->Read("INSERT INTO darkforest_migrations VALUES (99)", {}, nullptr),
              IsOk());
  EXPECT_THAT(Database::Open(location_), IsRefusal("newer_schema", "schema 99"));
}

TEST_P(SchemaTest, ABackupKnowsEveryTable) {
  ASSERT_THAT(Database::Open(location_), IsOk());
  std::vector<std::string> tables;
  ASSERT_THAT(
      RawSql(location_)->Read(GetParam() == Kind::kSqlite
                                  ? "SELECT name FROM sqlite_master WHERE type = 'table'"
                                  : "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
                              {}, [&](SqlRow row) { tables.emplace_back(BytesOf(row[0])); }),
      IsOk());
  std::erase(tables, "darkforest_migrations");
  for (const DataTable& table : kTables) EXPECT_EQ(std::erase(tables, table.name), 1) << table.name;
  EXPECT_THAT(tables, testing::IsEmpty());
}

class SqliteTest : public Databases {
 protected:
  const std::string path_ = NewLocation(Kind::kSqlite);
};

TEST_F(SqliteTest, OnlyTheOwnerCanReadAnyOfItsFiles) {
  ASSERT_THAT(WriteFile(path_, ""), IsOk());
  fs::permissions(path_, fs::perms::all);
  const auto database = Database::Open(path_).value();
  const auto store = database->Connect();
  ASSERT_THAT(Transact(*store, [&] { store->PutSeason({.id = 1}); }), IsOk());
  EXPECT_TRUE(fs::exists(path_ + "-wal"));
  for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
    EXPECT_EQ(file.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << file;
  }
}

TEST_F(SqliteTest, ASecondRegistryIsRefusedByAnyPathUntilTheFirstIsGone) {
  auto first = Database::Open(path_).value();
  fs::create_symlink(path_, folder_ / "link");
  EXPECT_THAT(Database::Open(path_), IsRefusal("database_in_use", path_));
  EXPECT_THAT(Database::Open(folder_ / "link"), IsRefusal("database_in_use"));
  first.reset();
  EXPECT_THAT(Database::Open(path_), IsOk());
}

TEST_F(SqliteTest, AnotherProgramsFileIsRefusedAndLeftAlone) {
  ASSERT_THAT(WriteFile(path_, ""), IsOk());
  ASSERT_THAT(RawSql(path_)->Read("CREATE TABLE users (id BIGINT)", {}, nullptr), IsOk());
  const std::string before = ReadFile(path_).value();
  EXPECT_THAT(Database::Open(path_), IsRefusal("invalid_database", "another program's"));
  EXPECT_TRUE(ReadFile(path_).value() == before);

  ASSERT_THAT(WriteFile(path_, "name = \"Spring Cup\"\n"), IsOk());
  EXPECT_THAT(Database::Open(path_), IsRefusal("invalid_database", "not a SQLite database"));
  EXPECT_THAT(Database::Open(folder_), IsRefusal("invalid_database", "folder"));
  EXPECT_THAT(Database::Open(folder_ / "no" / "db"), IsRefusal("invalid_database", "No such"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(SqliteTest, AFullDiskRefusesWritesSaysSoAndRecovers) {
  const auto database = Database::Open(path_).value();
  const auto store = database->Connect();
  const auto write = [&] {
    store->PutSnapshot(1, 1, std::string(4 << 20, 's'));
    store->PutSeason({.id = 1});
  };
  rlimit roomy;
  getrlimit(RLIMIT_FSIZE, &roomy);
  const rlimit full = {.rlim_cur = 1 << 20, .rlim_max = roomy.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const absl::Status refused = Transact(*store, write);
  const auto seasons = store->ListSeasons(absl::InfinitePast());
  setrlimit(RLIMIT_FSIZE, &roomy);

  EXPECT_THAT(refused, IsRefusal("storage_full"));
  EXPECT_THAT(seasons.value(), testing::IsEmpty());
  EXPECT_THAT(Transact(*store, write), IsOk());
}

class PostgresTest : public Databases {
 protected:
  void EndEverySession() {
    ASSERT_THAT(
        RawSql(url_)->Read("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
                           " WHERE datname = current_database() AND pid <> pg_backend_pid()",
                           {}, nullptr),
        IsOk());
  }

  static std::string FirstValue(SqlConnection& sql, absl::string_view select) {
    std::optional<std::string> value;
    EXPECT_THAT(sql.Read(select, {}, [&](SqlRow row) { value.emplace(BytesOf(row[0])); }), IsOk());
    return value.value();
  }

  const std::string url_ = NewLocation(Kind::kPostgres);
};

TEST_F(PostgresTest, ReplicasThatStartTogetherMigrateOnce) {
  std::vector<std::future<absl::Status>> starts(6);
  for (auto& start : starts) {
    start = std::async(std::launch::async, [this] { return Database::Open(url_).status(); });
  }
  for (auto& start : starts) EXPECT_THAT(start.get(), IsOk());
}

TEST_F(PostgresTest, AConnectionLostWhileIdleCostsNothing) {
  const auto database = Database::Open(url_).value();
  const auto store = database->Connect();
  ASSERT_THAT(store->ListSeasons(absl::InfinitePast()), IsOk());
  EndEverySession();
  EXPECT_THAT(store->ListSeasons(absl::InfinitePast()), IsOk());
}

TEST_F(PostgresTest, NoPartOfATransactionSurvivesItsConnection) {
  const auto database = Database::Open(url_).value();
  const auto store = database->Connect();
  EXPECT_THAT(Transact(*store,
                       [&] {
                         store->PutSeason(store->LockSeason(1).value());
                         EndEverySession();
                         EXPECT_FALSE(store->Now().ok());
                         store->PutSeason({.id = 2});
                       }),
              IsRefusal("database_unavailable"));
  EXPECT_THAT(store->ListSeasons(absl::InfinitePast()).value(), testing::IsEmpty());
}

TEST_F(PostgresTest, HoldersFrozenIdleOrInMidPipelineLoseTheirLocks) {
  const auto database = Database::Open(url_).value();
  const auto idle = database->Connect();
  const auto sending = database->Connect();
  const auto waiter = database->Connect();
  ASSERT_THAT(idle->Begin(), IsOk());
  idle->PutSeason(idle->LockSeason(1).value());
  ASSERT_THAT(sending->Begin(), IsOk());
  sending->PutSeason(sending->LockSeason(2).value());
  // More than libpq buffers, so the server has begun the pipeline.
  for (int tick = 0; tick < 100; ++tick) sending->AppendTick({2, 1}, tick, std::string(1000, 't'));

  EXPECT_THAT(Transact(*waiter,
                       [&] {
                         EXPECT_THAT(waiter->LockSeason(1), IsOk());
                         EXPECT_THAT(waiter->LockSeason(2), IsOk());
                       }),
              IsOk());
  EXPECT_THAT(idle->Commit(), IsRefusal("database_unavailable"));
  EXPECT_THAT(sending->Commit(), IsRefusal("database_unavailable"));
  EXPECT_THAT(idle->ListSeasons(absl::InfinitePast()).value(), testing::IsEmpty());
}

TEST_F(PostgresTest, CommitsReachTheStandbysDiskWhateverTheServersDefault) {
  const auto setting_under = [this](const std::string& given) {
    return FirstValue(*RawSql(url_ + "?options=-csynchronous_commit%3D" + given),
                      "SHOW synchronous_commit");
  };
  for (const char* weaker : {"off", "local", "remote_write"})
    EXPECT_EQ(setting_under(weaker), "on");
  EXPECT_EQ(setting_under("remote_apply"), "remote_apply");
}

TEST_F(PostgresTest, AStatementsNameMeansTheSameInEverySession) {
  const auto name_in = [](SqlConnection& sql) {
    return FirstValue(sql, "SELECT name FROM pg_prepared_statements WHERE statement LIKE '%LIKE%'");
  };
  const auto used = RawSql(url_);
  ASSERT_THAT(used->Now(), IsOk());
  EXPECT_EQ(name_in(*used), name_in(*RawSql(url_)));
}

TEST_F(PostgresTest, ARoleThatMayNotCreateTablesIsToldWhatToDo) {
  EXPECT_THAT(Database::Open(url_ + "?options=-crole%3Dpg_monitor"),
              IsRefusal("database_unavailable", "the database's owner"));
}

TEST_F(PostgresTest, AUrlMayEndWithANewline) { EXPECT_THAT(Database::Open(url_ + "\r\n"), IsOk()); }

TEST_F(PostgresTest, NoErrorRepeatsAPassword) {
  const std::string socket = PostgresServer().substr(PostgresServer().find('@') + 1);
  for (const std::string& location : std::vector<std::string>{
           "postgresql://nobody:hunter2@" + socket + "/db",
           "postgresql://postgres@" + socket + "/missing?password=hunter2",
           "postgresql://postgres:x@hunter2@" + socket + "/db",
           "postgresql://localhost:hunter2/x@" + socket + "/db",
           "postgresql://postgres:hunter2%zz@" + socket + "/db", "postgresql://localhost:hunter2",
           "postgresql://postgres:hunter2@[::1/db", "postgresql:/postgres:hunter2@localhost/db",
           "host=localhost password=hunter2"}) {
    const absl::Status status = Database::Open(location).status();
    EXPECT_FALSE(status.ok()) << location;
    EXPECT_THAT(std::string(status.message()), Not(HasSubstr("hunter2")));
  }
}

}  // namespace
}  // namespace darkforest::registry
