#include "services/registry/store/postgres_session.h"

#include <poll.h>

#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "services/registry/store/failures.h"
#include "services/registry/store/postgres_tls.h"

namespace darkforest::registry {
namespace {

// How long the server may stay silent before the session is given up.
constexpr absl::Duration kSilence = absl::Seconds(15);
// The same for a statement of the session's own, which takes no lock and commits nothing.
constexpr absl::Duration kBriefSilence = absl::Seconds(3);

// We reply once a commit returns, so by then it must be on disk, a synchronous standby's too,
// whatever the server's default. And a server that waits for a lock does not notice that we have
// hung up, so without a timeout the sessions that we gave up would use all its connections.
constexpr char kSessionSettings[] =
    "SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
    "                  WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false),"
    "       set_config('lock_timeout', '20s', false)";

// The server's own timeouts do not fire in the middle of a pipeline. So a waiter ends each session
// of ours that holds others up while it has been waiting on its own client for seconds.
constexpr char kEvictFrozen[] =
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
    " WHERE application_name = 'darkforest' AND wait_event_type = 'Client'"
    " AND state_change < clock_timestamp() - interval '3 seconds'"
    " AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity"
    "             WHERE datname = current_database() AND application_name = 'darkforest'"
    "             AND wait_event_type = 'Lock')";

using PostgresOptions = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

absl::string_view ValueOf(const PostgresOptions& options, absl::string_view keyword) {
  for (const auto* option = options.get(); option && option->keyword; ++option) {
    if (option->keyword == keyword) return absl::NullSafeStringView(option->val);
  }
  return "";
}

// Whether to trust DefaultAuthorities. Only a name makes a public authority's word worth anything,
// and libpq would also check against them under sslmode=require.
bool NeedsDefaultAuthorities(const std::string& url) {
  const PostgresOptions given(PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  const absl::string_view mode = ValueOf(given, "sslmode");
  return (mode.empty() || mode == "verify-full") &&
         ValueOf({PQconndefaults(), PQconninfoFree}, "sslrootcert").empty();
}

// To the first of the URL's servers that takes writes, or else to the one that `beside` is on. Null
// only when out of memory, which libpq's calls take as a failed connection.
PGconn* ConnectTo(const std::string& url, const PGconn* beside = nullptr) {
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  // Each overrides those before it, unless it is null.
  const auto set = [&](const char* keyword, const char* value) {
    keywords.push_back(keyword);
    values.push_back(value);
  };
  set("connect_timeout", "3");
  set("keepalives_idle", "5");
  set("tcp_user_timeout", "15000");
  set("target_session_attrs", "read-write");
  // On loopback too, where any user can take the port while the server is down. libpq ignores it on
  // a Unix socket.
  set("sslmode", "verify-full");
  const std::string authorities = DefaultAuthorities();
  if (NeedsDefaultAuthorities(url)) set("sslrootcert", authorities.c_str());
  set("dbname", url.c_str());
  set("application_name", "darkforest");
  set("host", PQhost(beside));
  set("hostaddr", PQhostaddr(beside));
  set("port", PQport(beside));
  set(nullptr, nullptr);
  PGconn* connection = PQconnectdbParams(keywords.data(), values.data(), /*expand_dbname=*/1);
  PQsetNoticeProcessor(connection, [](void*, const char*) {}, nullptr);
  return connection;
}

std::string OnOneLine(absl::string_view message) {
  return absl::StrJoin(absl::StrSplit(message, absl::ByAnyChar("\n\t"), absl::SkipEmpty()), " ");
}

// For the failures that waiting does not mend.
absl::string_view AdviceOn(absl::string_view sql_state) {
  if (sql_state == "42501") return "; make the role the database's owner";
  if (sql_state == "42P01") return "; check that this is the registry's database";
  if (sql_state == "42P05" || sql_state == "26000") return "; put the pooler in session mode";
  return "";
}

absl::Status Silent(absl::Duration silence) {
  return DatabaseUnavailable(
      absl::StrCat("no answer came in ", absl::FormatDuration(silence),
                   "; check the server, and that a synchronous standby, if it needs one, is up"));
}

}  // namespace

absl::Status CheckPostgresUrl(const std::string& url) {
  const std::string rest = url.substr(url.find("://") + 3);
  const size_t at = rest.rfind('@');
  const bool has_clear_user = at == std::string::npos || rest.find_first_of("@/") == at;
  const PostgresOptions options(PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  const bool has_numeric_ports =
      ValueOf(options, "port").find_first_not_of("0123456789,") == std::string::npos;
  if (options && has_clear_user && has_numeric_ports) return absl::OkStatus();
  return InvalidDatabase(
      "the PostgreSQL URL, not shown since it may hold a password, is malformed or has an unknown "
      "parameter; write postgresql://USER:PASSWORD@HOST:PORT/NAME, with any @, / or % inside a "
      "part as %40, %2F or %25");
}

absl::StatusOr<std::unique_ptr<PostgresSession>> PostgresSession::Open(const std::string& url) {
  std::unique_ptr<PostgresSession> session(new PostgresSession(url, ConnectTo(url)));
  DF_RETURN_IF_ERROR(session->RunBriefly(kSessionSettings));
  if (PQenterPipelineMode(session->get()) != 1) return session->LastFailure();
  return session;
}

bool PostgresSession::WasClosed() const {
  // An idle session gets input only when the server is closing it.
  pollfd socket = {.fd = PQsocket(get()), .events = POLLIN};
  return poll(&socket, 1, 0) > 0;
}

absl::StatusOr<PostgresResult> PostgresSession::NextResult() {
  return AwaitResult(kSilence, [this] {
    // This session is blocked, so a second one is needed. If that fails, the wait goes on.
    PostgresSession(url_, ConnectTo(url_, get())).RunBriefly(kEvictFrozen).IgnoreError();
  });
}

absl::Status PostgresSession::RunBriefly(const char* sql) {
  if (PQsetnonblocking(get(), 1) != 0 || PQsendQuery(get(), sql) == 0) return LastFailure();
  while (true) {
    DF_ASSIGN_OR_RETURN(const PostgresResult result, AwaitResult(kBriefSilence, [] {}));
    if (!result) return absl::OkStatus();
    if (PQresultStatus(result.get()) != PGRES_TUPLES_OK) return FailureOf(*result);
  }
}

absl::StatusOr<PostgresResult> PostgresSession::AwaitResult(
    absl::Duration silence, absl::FunctionRef<void()> after_each_second) {
  while (PQisBusy(get()) == 1) {
    const int unsent = PQflush(get());
    if (unsent < 0) return LastFailure();
    // Flushing also reads, which may have brought the result.
    if (PQisBusy(get()) == 0) break;

    pollfd socket = {.fd = PQsocket(get()), .events = POLLIN};
    if (unsent > 0) socket.events |= POLLOUT;
    const absl::Time since = absl::Now();
    while (!HasDecryptedBytes(get()) && poll(&socket, 1, 1000) == 0) {
      if (absl::Now() - since > silence) return Silent(silence);
      after_each_second();
    }
    if (PQconsumeInput(get()) == 0) return LastFailure();
  }
  if (PQstatus(get()) != CONNECTION_OK) return LastFailure();
  return PostgresResult(PQgetResult(get()), PQclear);
}

absl::Status PostgresSession::LastFailure() const {
  const std::string message = OnOneLine(PQerrorMessage(get()));
  return DatabaseUnavailable(absl::StrCat(message, AdviceOnTls(message)));
}

absl::Status FailureOf(const PGresult& result) {
  const char* state = PQresultErrorField(&result, PG_DIAG_SQLSTATE);
  if (state == nullptr) return DatabaseUnavailable(OnOneLine(PQresultErrorMessage(&result)));
  // The other fields can quote a row, and so a secret.
  const std::string detail = OnOneLine(PQresultErrorField(&result, PG_DIAG_MESSAGE_PRIMARY));
  const absl::string_view code = state;
  if (code == "53100") return StorageFull(detail);
  if (code == "XX001" || code == "XX002") return DatabaseDamaged(detail);
  return DatabaseUnavailable(absl::StrCat(detail, AdviceOn(code)));
}

}  // namespace darkforest::registry
