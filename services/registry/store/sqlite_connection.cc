#include "services/registry/store/sqlite_connection.h"

#include <sqlite3.h>

#include <cerrno>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "services/registry/store/failures.h"

namespace darkforest::registry {
namespace {

// Our own writers take turns, so only another program can make one wait this long.
constexpr int kBusyMilliseconds = 3000;

constexpr char kSqliteSettings[] =
    "PRAGMA synchronous = FULL;"
    "PRAGMA journal_size_limit = 67108864;"
    "PRAGMA trusted_schema = OFF;";

int Bind(sqlite3_stmt* statement, int number, const SqlValue& value) {
  if (std::holds_alternative<std::monostate>(value)) return sqlite3_bind_null(statement, number);
  if (std::holds_alternative<int64_t>(value)) {
    return sqlite3_bind_int64(statement, number, IntOf(value));
  }
  // A null pointer would bind NULL.
  const absl::string_view bytes = BytesOf(value).empty() ? "" : BytesOf(value);
  return sqlite3_bind_blob64(statement, number, bytes.data(), bytes.size(), SQLITE_STATIC);
}

SqlValue ColumnOf(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return int64_t{sqlite3_column_int64(statement, column)};
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return absl::string_view(bytes, sqlite3_column_bytes(statement, column));
}

class SqliteConnection final : public SqlConnection {
 public:
  explicit SqliteConnection(SqliteFile file) : file_(std::move(file)) {}

  ~SqliteConnection() override {
    Rollback();
    for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
    sqlite3_close(db_);
  }

  absl::Status Begin(Access access) override {
    in_transaction_ = true;
    has_lock_ = access == Access::kWrite || file_.in_memory;
    if (has_lock_) file_.lock->Lock();
    absl::Status begun = Read(access == Access::kWrite ? "BEGIN IMMEDIATE" : "BEGIN", {}, nullptr);
    if (!begun.ok()) Rollback();
    return begun;
  }

  absl::Status Commit() override {
    absl::Status committed = Read("COMMIT", {}, nullptr);
    Rollback();
    return committed;
  }

  void Rollback() override {
    if (db_ != nullptr && sqlite3_get_autocommit(db_) == 0) {
      Run("ROLLBACK", {}, nullptr).IgnoreError();
    }
    in_transaction_ = false;
    failure_ = absl::OkStatus();
    if (std::exchange(has_lock_, false)) file_.lock->Unlock();
  }

  void Send(absl::string_view sql, SqlRow parameters, RowHandler on_row) override {
    // After some failures SQLite has rolled back by itself, and would commit what follows.
    if (!failure_.ok()) return;
    // Memory has no write-ahead log, so there a reader waits for the writer.
    const bool takes_lock = file_.in_memory && !in_transaction_;
    if (takes_lock) file_.lock->Lock();
    failure_ = Run(sql, parameters, on_row);
    if (takes_lock) file_.lock->Unlock();
  }

  absl::Status Await() override {
    return in_transaction_ ? failure_ : std::exchange(failure_, absl::OkStatus());
  }

  // A writer has the whole database to itself.
  void Lock(uint32_t /*key*/) override {}
  absl::string_view ForUpdate() const override { return ""; }

  absl::StatusOr<absl::Time> Now() override { return absl::Now(); }

 private:
  absl::Status Open() {
    if (sqlite3_open_v2(file_.path.c_str(), &db_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        file_.in_memory ? "memdb" : nullptr) == SQLITE_OK &&
        sqlite3_busy_timeout(db_, kBusyMilliseconds) == SQLITE_OK &&
        sqlite3_exec(db_, kSqliteSettings, nullptr, nullptr, nullptr) == SQLITE_OK) {
      return absl::OkStatus();
    }
    absl::Status failure = LastFailure();
    sqlite3_close(std::exchange(db_, nullptr));
    return failure;
  }

  absl::StatusOr<sqlite3_stmt*> Prepare(absl::string_view sql) {
    if (db_ == nullptr) DF_RETURN_IF_ERROR(Open());
    sqlite3_stmt*& statement = statements_[sql];
    if (statement != nullptr) return statement;
    // To SQLite $2 is a name, numbered by its first use. ?2 is the second parameter.
    const std::string numbered = absl::StrReplaceAll(sql, {{"$", "?"}});
    if (sqlite3_prepare_v3(db_, numbered.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement,
                           nullptr) != SQLITE_OK) {
      return LastFailure();
    }
    return statement;
  }

  absl::Status Run(absl::string_view sql, SqlRow parameters, const RowHandler& on_row) {
    DF_ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (Bind(statement, static_cast<int>(i) + 1, parameters[i]) != SQLITE_OK)
        return LastFailure();
    }
    errno = 0;
    int result = sqlite3_step(statement);
    for (; result == SQLITE_ROW; result = sqlite3_step(statement)) {
      row_.resize(sqlite3_column_count(statement));
      for (size_t i = 0; i < row_.size(); ++i) row_[i] = ColumnOf(statement, static_cast<int>(i));
      if (on_row) on_row(row_);
    }
    absl::Status status = result == SQLITE_DONE ? absl::OkStatus() : LastFailure();
    sqlite3_reset(statement);
    return status;
  }

  absl::Status LastFailure() const {
    // SQLite reports a quota or a limit on file size as any other I/O error.
    const bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    const int code = sqlite3_errcode(db_);
    const char* detail = sqlite3_errmsg(db_);
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && no_room)) return StorageFull(detail);
    if (code == SQLITE_CORRUPT) return DatabaseDamaged(detail);
    if (code == SQLITE_NOTADB)
      return InvalidDatabase("this file is not a SQLite database; check that it is the right one");
    return DatabaseUnavailable(detail);
  }

  const SqliteFile file_;
  sqlite3* db_ = nullptr;
  absl::flat_hash_map<std::string, sqlite3_stmt*> statements_;
  std::vector<SqlValue> row_;
  bool in_transaction_ = false;
  bool has_lock_ = false;
  absl::Status failure_;
};

}  // namespace

void FifoLock::Lock() {
  std::unique_lock lock(mutex_);
  passed_.wait(lock, [this, ticket = asked_++] { return served_ == ticket; });
}

void FifoLock::Unlock() {
  const std::lock_guard lock(mutex_);
  ++served_;
  passed_.notify_all();
}

std::unique_ptr<SqlConnection> ConnectToSqlite(SqliteFile file) {
  return std::make_unique<SqliteConnection>(std::move(file));
}

}  // namespace darkforest::registry
