#include "services/registry/store/schema.h"

#include <iterator>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"

namespace darkforest::registry {
namespace {

// Migration N is the Nth. Never change one that has been released: add another. Times are Unix
// microseconds.
constexpr absl::string_view kMigrations[] = {R"sql(
  CREATE TABLE seasons (
    season BIGINT PRIMARY KEY,
    last_event BIGINT NOT NULL,
    head BYTEA NOT NULL,
    noted_at BIGINT NOT NULL,
    clock_lead BIGINT NOT NULL,
    break_began_at BIGINT,
    from_backup BIGINT NOT NULL);

  CREATE TABLE batches (
    season BIGINT NOT NULL,
    first_event BIGINT NOT NULL,
    last_event BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (season, last_event));

  CREATE TABLE snapshots (
    season BIGINT PRIMARY KEY,
    body BYTEA NOT NULL);

  CREATE TABLE waiting (
    season BIGINT NOT NULL,
    player BIGINT NOT NULL,
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (season, player));

  CREATE TABLE hosts (
    host BYTEA PRIMARY KEY,
    seen_at BIGINT NOT NULL,
    leaving BIGINT NOT NULL);

  CREATE TABLE leases (
    season BIGINT NOT NULL,
    match_number BIGINT NOT NULL,
    state BIGINT NOT NULL,
    fence BIGINT NOT NULL,
    host BYTEA NOT NULL,
    address BYTEA NOT NULL,
    expires_at BIGINT NOT NULL,
    stored_ticks BIGINT NOT NULL,
    fruitless_claims BIGINT NOT NULL,
    access_revision BIGINT NOT NULL,
    PRIMARY KEY (season, match_number));

  CREATE INDEX open_leases ON leases (season, match_number) WHERE state < 3;

  CREATE TABLE ticks (
    season BIGINT NOT NULL,
    match_number BIGINT NOT NULL,
    tick BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (season, match_number, tick));

  CREATE TABLE match_parts (
    season BIGINT NOT NULL,
    match_number BIGINT NOT NULL,
    part BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (season, match_number, part));
)sql",
                                             R"sql(
  ALTER TABLE seasons ADD COLUMN failing_since BIGINT;
  ALTER TABLE seasons ADD COLUMN snapshot_event BIGINT NOT NULL DEFAULT 0;

  DROP TABLE snapshots;

  CREATE TABLE snapshots (
    season BIGINT PRIMARY KEY,
    event BIGINT NOT NULL,
    body BYTEA NOT NULL);

  CREATE TABLE snapshot_parts (
    season BIGINT NOT NULL,
    part BIGINT NOT NULL,
    event BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (season, part, event));

  ALTER TABLE leases ADD COLUMN needs_runner BIGINT NOT NULL DEFAULT 0;

  CREATE TABLE version_parts (
    season BIGINT NOT NULL,
    player BIGINT NOT NULL,
    version BIGINT NOT NULL,
    part BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (season, player, version, part));

  CREATE TABLE checks (
    season BIGINT NOT NULL,
    player BIGINT NOT NULL,
    version BIGINT NOT NULL,
    queued_at BIGINT NOT NULL,
    claims BIGINT NOT NULL,
    runner BYTEA NOT NULL,
    claimed_at BIGINT NOT NULL,
    PRIMARY KEY (season, player));

  CREATE INDEX oldest_checks ON checks (queued_at, season, player);

  CREATE TABLE runners (
    runner BYTEA PRIMARY KEY,
    seen_at BIGINT NOT NULL,
    request BYTEA NOT NULL);

  CREATE TABLE bot_logs (
    season BIGINT NOT NULL,
    match_number BIGINT NOT NULL,
    player BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (season, match_number, player));

  CREATE INDEX players_logs ON bot_logs (season, player, match_number);
)sql"};
static_assert(std::size(kMigrations) == kSchemaVersion);

// This key is no season's, since each locks its own number and those start at 1.
constexpr uint32_t kMigrationLock = 0;

}  // namespace

absl::StatusOr<int64_t> SchemaVersionOf(SqlConnection& sql) {
  int64_t version = 0;
  DF_RETURN_IF_ERROR(sql.Read("SELECT max(version) FROM darkforest_migrations", {},
                              [&version](SqlRow row) { version = IntOf(row[0]); }));
  if (version <= kSchemaVersion) return version;
  return Refusal(absl::StatusCode::kFailedPrecondition, "newer_schema", "the database has schema ",
                 version, " and this build knows only up to ", kSchemaVersion,
                 "; use the newer darkforest that wrote it");
}

absl::Status Migrate(SqlConnection& sql, int64_t up_to) {
  DF_RETURN_IF_ERROR(sql.Begin(SqlConnection::Access::kWrite));
  const absl::Cleanup unless_committed = [&sql] { sql.Rollback(); };
  sql.Lock(kMigrationLock);
  sql.Write("CREATE TABLE IF NOT EXISTS darkforest_migrations (version BIGINT PRIMARY KEY)");
  DF_ASSIGN_OR_RETURN(int64_t version, SchemaVersionOf(sql));
  for (; version < up_to; ++version) {
    for (const absl::string_view statement :
         absl::StrSplit(kMigrations[version], ';', absl::SkipWhitespace())) {
      sql.Write(statement);
    }
    sql.Write("INSERT INTO darkforest_migrations VALUES ($1)", {version + 1});
  }
  return sql.Commit();
}

}  // namespace darkforest::registry
