#pragma once

#include <cstdint>
#include <functional>
#include <variant>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"

namespace darkforest::registry {

// NULL, a BIGINT or a BYTEA. No column has another type, so no text is ever converted or collated.
using SqlValue = std::variant<std::monostate, int64_t, absl::string_view>;

// Its bytes last only as long as the call that it is passed to.
using SqlRow = absl::Span<const SqlValue>;

inline int64_t IntOf(const SqlValue& value) {
  const auto* number = std::get_if<int64_t>(&value);
  return number != nullptr ? *number : 0;
}

inline absl::string_view BytesOf(const SqlValue& value) {
  const auto* bytes = std::get_if<absl::string_view>(&value);
  return bytes != nullptr ? *bytes : "";
}

// All that differs between SQLite and PostgreSQL. For one thread at a time. It connects when first
// used, and again after a loss. Once a statement has failed, the rest of its transaction does too.
class SqlConnection {
 public:
  using RowHandler = std::function<void(SqlRow)>;

  enum class Access {
    // Each statement sees what was committed before it.
    kWrite,
    // Every statement sees the same moment, and no writer is held up.
    kSnapshot,
  };

  virtual ~SqlConnection() = default;

  virtual absl::Status Begin(Access access) = 0;
  // Returns once the transaction is synced. It is over even if this fails.
  virtual absl::Status Commit() = 0;
  // Does nothing outside a transaction.
  virtual void Rollback() = 0;

  // Runs one statement, whose parameters are $1, $2 and so on, at some time up to the next Await or
  // Commit. That lets a whole transaction travel in one round trip.
  virtual void Send(absl::string_view sql, SqlRow parameters, RowHandler on_row) = 0;
  virtual absl::Status Await() = 0;

  void Write(absl::string_view sql, SqlRow parameters = {}) { Send(sql, parameters, nullptr); }

  absl::Status Read(absl::string_view sql, SqlRow parameters, RowHandler on_row) {
    Send(sql, parameters, std::move(on_row));
    return Await();
  }

  // Makes the statements after it wait until no other transaction that locked `key` is open.
  virtual void Lock(uint32_t key) = 0;

  // What to add to a SELECT so that it locks its rows.
  virtual absl::string_view ForUpdate() const = 0;

  // The clock that every replica shares.
  virtual absl::StatusOr<absl::Time> Now() = 0;
};

}  // namespace darkforest::registry
