#include "services/registry/store/location.h"

#include <atomic>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/registry/store/failures.h"
#include "services/registry/store/postgres_connection.h"
#include "services/registry/store/postgres_session.h"

namespace darkforest::registry {

absl::StatusOr<Location> Location::Parse(const std::string& text) {
  Location location;
  if (text.starts_with("postgresql://") || text.starts_with("postgres://")) {
    location.name_ = "PostgreSQL";
    // A secret that was made from a file ends with its newline.
    location.postgres_url_ = std::string(absl::StripTrailingAsciiWhitespace(text));
    DF_RETURN_IF_ERROR(CheckPostgresUrl(location.postgres_url_));
  } else if (text == kInMemory) {
    static std::atomic<int> made = 0;
    location.name_ = "memory";
    location.sqlite_ = {.path = absl::StrCat("/darkforest-", ++made), .in_memory = true};
  } else if (text.empty() || absl::StrContains(text, ":/") || text.starts_with("file:") ||
             text.starts_with("postgresql:") || absl::StrContains(text, "host=") ||
             absl::StrContains(text, "password=")) {
    // A mistyped URL must not become an empty SQLite file, with a password for its name.
    return InvalidDatabase(
        "a database is the path of a SQLite file, or a URL that starts with postgresql://");
  } else {
    location.name_ = text;
    location.sqlite_ = {.path = text};
  }
  return location;
}

std::unique_ptr<SqlConnection> Location::Connect() const {
  return sqlite_ ? ConnectToSqlite(*sqlite_) : ConnectToPostgres(postgres_url_);
}

absl::StatusOr<bool> HoldsARegistry(SqlConnection& sql) {
  bool has_tables = false;
  bool has_ours = false;
  DF_RETURN_IF_ERROR(sql.Read("SELECT name FROM sqlite_master", {}, [&](SqlRow row) {
    has_tables = true;
    has_ours |= BytesOf(row[0]) == "darkforest_migrations";
  }));
  if (has_tables && !has_ours)
    return InvalidDatabase(
        "this is another program's SQLite database; name a new file, or one of darkforest's");
  return has_ours;
}

}  // namespace darkforest::registry
