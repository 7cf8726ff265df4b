#include "services/registry/store/postgres_connection.h"

#include <endian.h>

#include <cstring>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/base/hash.h"
#include "services/registry/store/failures.h"
#include "services/registry/store/postgres_session.h"

namespace darkforest::registry {
namespace {

constexpr Oid kByteaType = 17;
constexpr Oid kBigintType = 20;
constexpr int kBinaryFormat = 1;

// How much may be sent before its results are awaited, which bounds the buffers at both ends.
constexpr size_t kPipelineStatements = 1000;
constexpr size_t kPipelineBytes = 8 << 20;

// A statement's parameters as libpq takes them, in the binary format.
struct PostgresParameters {
  explicit PostgresParameters(SqlRow row)
      : numbers(row.size()), formats(row.size(), kBinaryFormat) {
    for (size_t i = 0; i < row.size(); ++i) {
      const bool is_bytes = std::holds_alternative<absl::string_view>(row[i]);
      numbers[i] = htobe64(IntOf(row[i]));
      const absl::string_view value =
          is_bytes ? BytesOf(row[i])
                   : absl::string_view(reinterpret_cast<const char*>(&numbers[i]), sizeof(int64_t));
      const bool is_null = std::holds_alternative<std::monostate>(row[i]);
      types.push_back(is_bytes ? kByteaType : kBigintType);
      values.push_back(is_null ? nullptr : value.empty() ? "" : value.data());
      lengths.push_back(static_cast<int>(value.size()));
    }
  }

  std::vector<uint64_t> numbers;
  std::vector<int> formats;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
};

SqlValue FieldOf(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) == 1) return {};
  const char* bytes = PQgetvalue(result, row, column);
  if (PQftype(result, column) != kBigintType) {
    return absl::string_view(bytes, PQgetlength(result, row, column));
  }
  uint64_t number = 0;
  std::memcpy(&number, bytes, sizeof(number));
  return static_cast<int64_t>(be64toh(number));
}

// Any failure ends the session. That undoes its transaction, and leaves no doubt about where the
// pipeline stands or which statements are prepared.
class PostgresConnection final : public SqlConnection {
 public:
  explicit PostgresConnection(std::string url) : url_(std::move(url)) {}

  absl::Status Begin(Access access) override {
    Write(access == Access::kWrite ? "BEGIN ISOLATION LEVEL READ COMMITTED"
                                   : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    in_transaction_ = failure_.ok();
    return std::exchange(failure_, absl::OkStatus());
  }

  absl::Status Commit() override { return End("COMMIT"); }

  void Rollback() override {
    if (in_transaction_) End("ROLLBACK").IgnoreError();
  }

  void Send(absl::string_view sql, SqlRow parameters, RowHandler on_row) override {
    if (failure_.ok()) Note(Enqueue(sql, parameters, std::move(on_row)));
  }

  absl::Status Await() override {
    if (!awaited_.empty()) Note(ReceiveAll());
    return in_transaction_ ? failure_ : std::exchange(failure_, absl::OkStatus());
  }

  void Lock(uint32_t key) override {
    // Advisory locks are shared with whatever else uses the database, so ours have a prefix.
    constexpr int64_t kPrefix = int64_t{0x6466} << 32;
    Write("SELECT pg_advisory_xact_lock($1)", {kPrefix + key});
  }

  absl::string_view ForUpdate() const override { return " FOR UPDATE"; }

  absl::StatusOr<absl::Time> Now() override {
    // now() would be the time at which the transaction began, before any wait for a lock.
    absl::Time now;
    DF_RETURN_IF_ERROR(Read("SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint", {},
                            [&now](SqlRow row) { now = absl::FromUnixMicros(IntOf(row[0])); }));
    return now;
  }

 private:
  absl::Status End(absl::string_view sql) {
    Write(sql);
    in_transaction_ = false;
    return Await();
  }

  void Note(absl::Status status) {
    if (status.ok()) return;
    failure_ = std::move(status);
    session_.reset();
    awaited_.clear();
  }

  absl::Status EnsureSession() {
    // Part of a transaction must never run in a new session.
    if (in_transaction_ || !awaited_.empty()) return absl::OkStatus();
    if (session_ && !session_->WasClosed()) return absl::OkStatus();
    prepared_names_.clear();
    DF_ASSIGN_OR_RETURN(session_, PostgresSession::Open(url_));
    return absl::OkStatus();
  }

  absl::Status Enqueue(absl::string_view sql, SqlRow row, RowHandler on_row) {
    DF_RETURN_IF_ERROR(EnsureSession());
    const PostgresParameters parameters(row);
    const int count = static_cast<int>(row.size());
    std::string& name = prepared_names_[sql];
    if (name.empty()) {
      // A pooler that swaps sessions can then fail a statement, but never run another in its place.
      name = ToHex(AsView(Sha256({sql}))).substr(0, 16);
      if (PQsendPrepare(session_->get(), name.c_str(), std::string(sql).c_str(), count,
                        parameters.types.data()) == 0) {
        return session_->LastFailure();
      }
      awaited_.emplace_back();
    }
    if (PQsendQueryPrepared(session_->get(), name.c_str(), count, parameters.values.data(),
                            parameters.lengths.data(), parameters.formats.data(),
                            kBinaryFormat) == 0) {
      return session_->LastFailure();
    }
    awaited_.push_back(std::move(on_row));
    for (const int length : parameters.lengths) bytes_sent_ += length;
    const bool is_full = awaited_.size() >= kPipelineStatements || bytes_sent_ >= kPipelineBytes;
    return is_full ? ReceiveAll() : absl::OkStatus();
  }

  absl::Status ReceiveAll() {
    bytes_sent_ = 0;
    if (PQpipelineSync(session_->get()) == 0) return session_->LastFailure();
    for (const RowHandler& on_row : std::exchange(awaited_, {}))
      DF_RETURN_IF_ERROR(Receive(on_row));
    DF_ASSIGN_OR_RETURN(const PostgresResult sync, session_->NextResult());
    return PQresultStatus(sync.get()) == PGRES_PIPELINE_SYNC ? absl::OkStatus()
                                                             : session_->LastFailure();
  }

  // The results of one statement.
  absl::Status Receive(const RowHandler& on_row) {
    // A row at a time, so that a backup never holds a whole table.
    if (on_row) PQsetSingleRowMode(session_->get());
    while (true) {
      DF_ASSIGN_OR_RETURN(const PostgresResult result, session_->NextResult());
      if (!result) return absl::OkStatus();
      const ExecStatusType status = PQresultStatus(result.get());
      if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_SINGLE_TUPLE) {
        return FailureOf(*result);
      }
      row_.resize(PQnfields(result.get()));
      for (int row = 0; on_row && row < PQntuples(result.get()); ++row) {
        for (int i = 0; i < std::ssize(row_); ++i) row_[i] = FieldOf(result.get(), row, i);
        on_row(row_);
      }
    }
  }

  const std::string url_;
  std::unique_ptr<PostgresSession> session_;
  absl::flat_hash_map<std::string, std::string> prepared_names_;
  // One for each command in the pipeline; null where its rows are not wanted.
  std::vector<RowHandler> awaited_;
  size_t bytes_sent_ = 0;
  std::vector<SqlValue> row_;
  bool in_transaction_ = false;
  absl::Status failure_;
};

}  // namespace

std::unique_ptr<SqlConnection> ConnectToPostgres(std::string url) {
  return std::make_unique<PostgresConnection>(std::move(url));
}

}  // namespace darkforest::registry
