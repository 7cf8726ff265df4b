#pragma once

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "common/base/check.h"
#include "common/system/entropy.h"
#include "gtest/gtest.h"
#include "services/registry/store/database.h"
#include "services/registry/store/location.h"
#include "tests/support/status_matchers.h"

namespace darkforest::registry {

enum class Kind { kSqlite, kPostgres, kMemory, kSimulated };

inline std::string KindName(const testing::TestParamInfo<Kind>& info) {
  return std::array{"Sqlite", "Postgres", "Memory", "Simulated"}[static_cast<int>(info.param)];
}

// A connection that goes round the store.
inline std::unique_ptr<SqlConnection> RawSql(const std::string& location) {
  return Location::Parse(location).value().Connect();
}

// Makes new, empty databases, and removes their files.
class Databases : public testing::Test {
 protected:
  Databases() { std::filesystem::create_directory(folder_); }
  ~Databases() override { std::filesystem::remove_all(folder_); }

  static std::string PostgresServer() {
    const char* url = std::getenv("DARKFOREST_TEST_POSTGRES");
    DF_CHECK(url != nullptr && "run this through CTest, or through tests/support/postgres.py");
    return url;
  }

  std::string NewLocation(Kind kind) {
    if (kind == Kind::kMemory) return ":memory:";
    const std::string name = FreshName();
    if (kind == Kind::kSqlite) return folder_ / name;
    const std::string create = "CREATE DATABASE " + name;
    EXPECT_THAT(RawSql(PostgresServer() + "/postgres")->Read(create, {}, nullptr), IsOk());
    return PostgresServer() + "/" + name;
  }

  // Commits what `write` does to `store`.
  static absl::Status Transact(Store& store, const std::function<void()>& write) {
    DF_RETURN_IF_ERROR(store.Begin());
    write();
    return store.Commit();
  }

  static std::string FreshName() { return "test_" + ToHex(AsView(SystemSeed())).substr(0, 16); }

  const std::filesystem::path folder_ = std::filesystem::temp_directory_path() / FreshName();
};

}  // namespace darkforest::registry
