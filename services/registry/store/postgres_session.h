#pragma once

#include <libpq-fe.h>

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace darkforest::registry {

using PostgresResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Refuses, with `invalid_database`, a URL that is malformed, or from which libpq might take a part
// of the password for a host or port and so repeat it in an error. The refusal repeats none of it.
absl::Status CheckPostgresUrl(const std::string& url);

// One session on a PostgreSQL server, in libpq's pipeline mode. No call waits for ever.
class PostgresSession {
 public:
  // Over TCP nothing is sent until the server's certificate and name are verified, unless the URL
  // has an sslmode of its own.
  static absl::StatusOr<std::unique_ptr<PostgresSession>> Open(const std::string& url);

  PGconn* get() const { return connection_.get(); }

  // Whether the server has ended this session, which must have no statement outstanding.
  bool WasClosed() const;

  // Sends what is buffered, and waits for PQgetResult's next result, which may be null. If that
  // takes long because a frozen replica holds a lock, it ends that replica's session.
  absl::StatusOr<PostgresResult> NextResult();

  // Why the last call to libpq failed.
  absl::Status LastFailure() const;

 private:
  PostgresSession(std::string url, PGconn* connection)
      : url_(std::move(url)), connection_(connection, PQfinish) {}

  // Runs one SELECT, outside pipeline mode.
  absl::Status RunBriefly(const char* sql);
  absl::StatusOr<PostgresResult> AwaitResult(absl::Duration silence,
                                             absl::FunctionRef<void()> after_each_second);

  std::string url_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
};

// Why a statement failed.
absl::Status FailureOf(const PGresult& result);

}  // namespace darkforest::registry
