#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/registry/store/sql_connection.h"
#include "services/registry/store/sqlite_connection.h"

namespace darkforest::registry {

inline constexpr absl::string_view kInMemory = ":memory:";

// Where a database is.
class Location {
 public:
  // Reads a PostgreSQL URL, ":memory:" or the path of a SQLite file. Refuses with
  // `invalid_database` anything else, without repeating it.
  static absl::StatusOr<Location> Parse(const std::string& text);

  // The file's path, or else the kind of database. It never has a password.
  const std::string& name() const { return name_; }

  bool is_postgres() const { return !sqlite_; }
  bool is_file() const { return sqlite_ && !sqlite_->in_memory; }

  std::unique_ptr<SqlConnection> Connect() const;

 private:
  std::string name_;
  std::optional<SqliteFile> sqlite_;
  std::string postgres_url_;
};

// Whether the SQLite file behind `sql` has the registry's tables, rather than none. Refuses any
// other file with `invalid_database`.
absl::StatusOr<bool> HoldsARegistry(SqlConnection& sql);

}  // namespace darkforest::registry
