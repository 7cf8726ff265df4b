#include "services/registry/store/postgres_session.h"

#include <poll.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "services/registry/store/failures.h"

namespace darkforest::registry {
namespace {

// How long the server may stay silent before the session is given up.
constexpr int kSilentSeconds = 15;

// We reply once a commit returns, so by then it must be on disk, whatever the server's default.
constexpr char kSyncEveryCommit[] =
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off'";

// The server's own timeouts do not fire in the middle of a pipeline. So a waiter ends each session
// of ours that holds others up while it has been waiting on its own client for seconds.
constexpr char kEvictFrozen[] =
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
    " WHERE application_name = 'darkforest' AND wait_event_type = 'Client'"
    " AND state_change < clock_timestamp() - interval '3 seconds'"
    " AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity"
    "             WHERE datname = current_database() AND application_name = 'darkforest'"
    "             AND wait_event_type = 'Lock')";

// Null only when out of memory, which libpq's calls take as a failed connection.
PGconn* ConnectTo(const std::string& url) {
  // The URL overrides what comes before it, and not what comes after.
  const char* const keywords[] = {"connect_timeout",
                                  "keepalives_idle",
                                  "tcp_user_timeout",
                                  "target_session_attrs",
                                  "dbname",
                                  "application_name",
                                  nullptr};
  const char* const values[] = {"3",         "5",          "15000", "read-write",
                                url.c_str(), "darkforest", nullptr};
  PGconn* connection = PQconnectdbParams(keywords, values, /*expand_dbname=*/1);
  PQsetNoticeProcessor(connection, [](void*, const char*) {}, nullptr);
  return connection;
}

std::string OnOneLine(absl::string_view message) {
  return absl::StrJoin(absl::StrSplit(message, absl::ByAnyChar("\n\t"), absl::SkipEmpty()), " ");
}

bool HasNumericPorts(const PQconninfoOption* options) {
  for (; options->keyword != nullptr; ++options) {
    if (options->keyword == absl::string_view("port") && options->val != nullptr) {
      return absl::string_view(options->val).find_first_not_of("0123456789,") == std::string::npos;
    }
  }
  return true;
}

}  // namespace

absl::Status CheckPostgresUrl(const std::string& url) {
  const std::string rest = url.substr(url.find("://") + 3);
  const size_t at = rest.rfind('@');
  const bool has_clear_user = at == std::string::npos || rest.find_first_of("@/") == at;
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (has_clear_user && options && HasNumericPorts(options.get())) return absl::OkStatus();
  return InvalidDatabase(
      "the PostgreSQL URL, not shown since it may hold a password, is malformed or has an unknown "
      "parameter; write postgresql://USER:PASSWORD@HOST:PORT/NAME, with any @, / or % inside a "
      "part "
      "as %40, %2F or %25");
}

absl::StatusOr<std::unique_ptr<PostgresSession>> PostgresSession::Open(const std::string& url) {
  std::unique_ptr<PostgresSession> session(new PostgresSession(url, ConnectTo(url)));
  PGconn* const connection = session->get();
  if (PQstatus(connection) != CONNECTION_OK) return session->LastFailure();
  const PostgresResult synced(PQexec(connection, kSyncEveryCommit), PQclear);
  if (PQresultStatus(synced.get()) != PGRES_TUPLES_OK || PQsetnonblocking(connection, 1) != 0 ||
      PQenterPipelineMode(connection) != 1) {
    return session->LastFailure();
  }
  return session;
}

bool PostgresSession::WasClosed() const {
  // All that the server says unasked is goodbye.
  pollfd socket = {.fd = PQsocket(get()), .events = POLLIN};
  return poll(&socket, 1, 0) > 0;
}

absl::StatusOr<PostgresResult> PostgresSession::NextResult() {
  while (PQisBusy(get()) == 1) {
    const int unsent = PQflush(get());
    if (unsent < 0) return LastFailure();
    // Flushing also reads, which may have brought the result.
    if (PQisBusy(get()) == 0) break;
    DF_RETURN_IF_ERROR(AwaitSocket(unsent > 0));
    if (PQconsumeInput(get()) == 0) return LastFailure();
  }
  if (PQstatus(get()) != CONNECTION_OK) return LastFailure();
  return PostgresResult(PQgetResult(get()), PQclear);
}

absl::Status PostgresSession::AwaitSocket(bool has_output) {
  pollfd socket = {.fd = PQsocket(get()), .events = POLLIN};
  if (has_output) socket.events |= POLLOUT;
  const absl::Time deadline = absl::Now() + absl::Seconds(kSilentSeconds);
  while (poll(&socket, 1, 1000) == 0) {
    if (absl::Now() > deadline) {
      return DatabaseUnavailable(absl::StrCat("no answer came in ", kSilentSeconds, " s"));
    }
    EvictFrozenLockHolders();
  }
  return absl::OkStatus();
}

void PostgresSession::EvictFrozenLockHolders() const {
  // This session is the one that waits, so it takes another. If that fails, the wait goes on.
  const PostgresSession other(url_, ConnectTo(url_));
  PQclear(PQexec(other.get(), kEvictFrozen));
}

absl::Status PostgresSession::LastFailure() const {
  return DatabaseUnavailable(OnOneLine(PQerrorMessage(get())));
}

absl::Status FailureOf(const PGresult& result) {
  const char* state = PQresultErrorField(&result, PG_DIAG_SQLSTATE);
  if (state == nullptr) return DatabaseUnavailable(OnOneLine(PQresultErrorMessage(&result)));
  // The other fields can quote a row, and so a secret.
  const std::string detail = OnOneLine(PQresultErrorField(&result, PG_DIAG_MESSAGE_PRIMARY));
  const absl::string_view code = state;
  if (code == "53100") return StorageFull(detail);
  if (code == "XX001" || code == "XX002") return DatabaseDamaged(detail);
  return DatabaseUnavailable(detail);
}

}  // namespace darkforest::registry
