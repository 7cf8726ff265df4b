#include "services/registry/store/sql_store.h"

#include <algorithm>
#include <utility>

#include "common/base/status.h"
#include "services/registry/store/sql_bot_store.h"
#include "services/registry/store/sql_rows.h"

namespace darkforest::registry {
namespace {

// The index of open leases is written for this number.
static_assert(static_cast<int>(LeaseState::kScored) == 3);

SqlValue MicrosOrNull(std::optional<absl::Time> time) {
  return time ? SqlValue(Micros(*time)) : SqlValue();
}
std::optional<absl::Time> TimeOrNull(const SqlValue& value) {
  if (std::holds_alternative<std::monostate>(value)) return std::nullopt;
  return TimeOf(value);
}

SeasonRow SeasonOf(SqlRow row) {
  return {.id = Uint32Of(row[0]),
          .last_event = Uint64Of(row[1]),
          .head = FromBytes(BytesOf(row[2])).value_or(Bytes32{}),
          .noted_at = TimeOf(row[3]),
          .clock_lead = absl::Microseconds(IntOf(row[4])),
          .break_began_at = TimeOrNull(row[5]),
          .from_backup = IntOf(row[6]) != 0,
          .failing_since = TimeOrNull(row[7]),
          .snapshot_event = Uint64Of(row[8])};
}

LeaseRow LeaseOf(SqlRow row) {
  return {.id = {Uint32Of(row[0]), Uint32Of(row[1])},
          .state = static_cast<LeaseState>(IntOf(row[2])),
          .fence = Uint64Of(row[3]),
          .host_id = StringOf(row[4]),
          .address = StringOf(row[5]),
          .expires_at = TimeOf(row[6]),
          .stored_ticks = Uint32Of(row[7]),
          .fruitless_claims = Uint32Of(row[8]),
          .access_revision = Uint64Of(row[9]),
          .needs_runner = IntOf(row[10]) != 0};
}

class SqlStore final : public Store {
 public:
  SqlStore(std::unique_ptr<SqlConnection> sql, std::function<absl::Time()> clock)
      : sql_(std::move(sql)), clock_(std::move(clock)) {}

  absl::Status Begin() override { return sql_->Begin(SqlConnection::Access::kWrite); }
  absl::Status Commit() override { return sql_->Commit(); }
  void Rollback() override { sql_->Rollback(); }
  absl::StatusOr<absl::Time> Now() override { return clock_ ? clock_() : sql_->Now(); }

  absl::StatusOr<std::vector<SeasonRow>> ListSeasons(absl::Time since) override {
    return SelectAll(*sql_, "SELECT * FROM seasons WHERE noted_at >= $1 ORDER BY season",
                     {Micros(since)}, SeasonOf);
  }

  absl::StatusOr<SeasonRow> ReadSeason(uint32_t season) override {
    SeasonRow found = {.id = season};
    DF_RETURN_IF_ERROR(sql_->Read("SELECT * FROM seasons WHERE season = $1", {season},
                                  [&found](SqlRow row) { found = SeasonOf(row); }));
    return found;
  }

  absl::StatusOr<SeasonRow> LockSeason(uint32_t season) override {
    sql_->Lock(season);
    return ReadSeason(season);
  }

  void PutSeason(const SeasonRow& row) override {
    sql_->Write(
        "INSERT INTO seasons VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (season)"
        " DO UPDATE SET last_event = $2, head = $3, noted_at = $4, clock_lead = $5,"
        " break_began_at = $6, from_backup = $7, failing_since = $8, snapshot_event = $9",
        {row.id, Clamped(row.last_event), AsView(row.head), Micros(row.noted_at),
         absl::ToInt64Microseconds(row.clock_lead), MicrosOrNull(row.break_began_at),
         int64_t{row.from_backup}, MicrosOrNull(row.failing_since), Clamped(row.snapshot_event)});
  }

  void AppendBatch(uint32_t season, const StoredBatch& batch) override {
    sql_->Write("INSERT INTO batches VALUES ($1, $2, $3, $4)",
                {season, Clamped(batch.first_event), Clamped(batch.last_event), batch.body});
  }

  absl::StatusOr<std::vector<StoredBatch>> ReadBatches(uint32_t season, uint64_t from_event,
                                                       int most) override {
    return SelectAll(
        *sql_,
        "SELECT first_event, last_event, body FROM batches WHERE season = $1 AND last_event >= $2"
        " ORDER BY last_event LIMIT $3",
        {season, Clamped(from_event), most}, [](SqlRow row) {
          return StoredBatch{Uint64Of(row[0]), Uint64Of(row[1]), StringOf(row[2])};
        });
  }

  void PutSnapshot(uint32_t season, uint64_t event, absl::string_view summary) override {
    sql_->Write(
        "INSERT INTO snapshots VALUES ($1, $2, $3)"
        " ON CONFLICT (season) DO UPDATE SET event = $2, body = $3"
        " WHERE snapshots.event <= $2"
        " OR snapshots.event > (SELECT last_event FROM seasons WHERE season = $1)",
        {season, Clamped(event), summary});
  }

  absl::StatusOr<std::string> ReadSnapshot(uint32_t season) override {
    return SelectBytes(*sql_, "SELECT body FROM snapshots WHERE season = $1", {season});
  }

  void PutSnapshotPart(SnapshotPartId id, absl::string_view bytes) override {
    sql_->Write(
        "DELETE FROM snapshot_parts WHERE season = $1 AND part = $2"
        " AND event < (SELECT event FROM snapshots WHERE season = $1)",
        {id.season, id.part});
    sql_->Write(
        "INSERT INTO snapshot_parts VALUES ($1, $2, $3, $4)"
        " ON CONFLICT (season, part, event) DO UPDATE SET body = $4",
        {id.season, id.part, Clamped(id.event), bytes});
  }

  absl::StatusOr<std::string> ReadSnapshotPart(SnapshotPartId id) override {
    return SelectBytes(
        *sql_, "SELECT body FROM snapshot_parts WHERE season = $1 AND part = $2 AND event = $3",
        {id.season, id.part, Clamped(id.event)});
  }

  void MarkWaiting(uint32_t season, absl::Span<const uint32_t> players, absl::Time at) override {
    // Two replicas that locked these rows in different orders would deadlock.
    std::vector<uint32_t> ascending(players.begin(), players.end());
    std::ranges::sort(ascending);
    for (const uint32_t player : ascending) {
      sql_->Write(
          "INSERT INTO waiting VALUES ($1, $2, $3)"
          " ON CONFLICT (season, player) DO UPDATE SET seen_at = $3",
          {season, player, Micros(at)});
    }
  }

  absl::StatusOr<std::vector<uint32_t>> ListWaiting(uint32_t season, absl::Time since) override {
    return SelectAll(
        *sql_, "SELECT player FROM waiting WHERE season = $1 AND seen_at > $2 ORDER BY player",
        {season, Micros(since)}, [](SqlRow row) { return Uint32Of(row[0]); });
  }

  absl::StatusOr<std::vector<Sighting>> ListSightings(uint32_t season, uint32_t first,
                                                      uint32_t count) override {
    return SelectAll(*sql_,
                     "SELECT player, seen_at FROM waiting"
                     " WHERE season = $1 AND player >= $2 AND player < $3 ORDER BY player",
                     {season, first, first + count},
                     [](SqlRow row) { return Sighting{Uint32Of(row[0]), TimeOf(row[1])}; });
  }

  void PutHost(const HostRow& row) override {
    sql_->Write(
        "INSERT INTO hosts VALUES ($1, $2, $3)"
        " ON CONFLICT (host) DO UPDATE SET seen_at = $2, leaving = hosts.leaving | $3",
        {row.id, Micros(row.seen_at), int64_t{row.leaving}});
  }

  void DeleteHost(absl::string_view id) override {
    sql_->Write("DELETE FROM hosts WHERE host = $1", {id});
  }

  absl::StatusOr<std::vector<HostRow>> ListHosts() override {
    return SelectAll(
        *sql_, "SELECT host, seen_at, leaving FROM hosts ORDER BY host", {},
        [](SqlRow row) { return HostRow{StringOf(row[0]), TimeOf(row[1]), IntOf(row[2]) != 0}; });
  }

  absl::StatusOr<std::vector<LeaseRow>> ListLeases() override {
    return SelectAll(*sql_, "SELECT * FROM leases WHERE state < 3 ORDER BY season, match_number",
                     {}, LeaseOf);
  }

  absl::StatusOr<std::vector<LeaseRow>> LockLeases(absl::Span<const MatchId> matches) override {
    const std::string select = absl::StrCat(
        "SELECT * FROM leases WHERE season = $1 AND match_number = $2", sql_->ForUpdate());
    std::vector<LeaseRow> leases;
    for (const MatchId id : matches) {
      sql_->Send(select, {id.season, id.match},
                 [&leases](SqlRow row) { leases.push_back(LeaseOf(row)); });
    }
    DF_RETURN_IF_ERROR(sql_->Await());
    return leases;
  }

  void PutLease(const LeaseRow& row) override {
    sql_->Write(
        "INSERT INTO leases VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)"
        " ON CONFLICT (season, match_number) DO UPDATE SET state = $3, fence = $4, host = $5,"
        " address = $6, expires_at = $7, stored_ticks = $8, fruitless_claims = $9,"
        " access_revision = $10",
        {row.id.season, row.id.match, static_cast<int>(row.state), Clamped(row.fence), row.host_id,
         row.address, Micros(row.expires_at), row.stored_ticks, row.fruitless_claims,
         static_cast<int64_t>(row.access_revision), int64_t{row.needs_runner}});
  }

  void DeleteLeasesUpTo(MatchId last) override {
    sql_->Write("DELETE FROM leases WHERE season = $1 AND match_number <= $2",
                {last.season, last.match});
  }

  void AppendTick(MatchId match, uint32_t tick, absl::string_view bytes) override {
    sql_->Write("INSERT INTO ticks VALUES ($1, $2, $3, $4)",
                {match.season, match.match, tick, bytes});
  }

  absl::StatusOr<std::vector<std::string>> ReadTicks(MatchId match, uint32_t from_tick,
                                                     int most) override {
    return SelectAll(*sql_,
                     "SELECT body FROM ticks WHERE season = $1 AND match_number = $2 AND tick >= $3"
                     " ORDER BY tick LIMIT $4",
                     {match.season, match.match, from_tick, most},
                     [](SqlRow row) { return StringOf(row[0]); });
  }

  void DeleteTicks(MatchId match) override {
    sql_->Write("DELETE FROM ticks WHERE season = $1 AND match_number = $2",
                {match.season, match.match});
  }

  void PutPart(MatchId match, MatchPart part, absl::string_view bytes) override {
    sql_->Write(
        "INSERT INTO match_parts VALUES ($1, $2, $3, $4)"
        " ON CONFLICT (season, match_number, part) DO UPDATE SET body = $4",
        {match.season, match.match, static_cast<int>(part), bytes});
  }

  absl::StatusOr<PartSlice> ReadPart(MatchId match, MatchPart part, uint64_t offset,
                                     uint64_t most) override {
    return SelectSlice(
        *sql_, "FROM match_parts WHERE season = $3 AND match_number = $4 AND part = $5",
        {Clamped(offset), Clamped(most), match.season, match.match, static_cast<int>(part)});
  }

  void DeletePart(MatchId match, MatchPart part) override {
    sql_->Write("DELETE FROM match_parts WHERE season = $1 AND match_number = $2 AND part = $3",
                {match.season, match.match, static_cast<int>(part)});
  }

  BotStore& bots() override { return *bots_; }

 private:
  std::unique_ptr<SqlConnection> sql_;
  std::function<absl::Time()> clock_;
  const std::unique_ptr<BotStore> bots_ = NewSqlBotStore(*sql_);
};

}  // namespace

std::unique_ptr<Store> NewSqlStore(std::unique_ptr<SqlConnection> sql,
                                   std::function<absl::Time()> clock) {
  return std::make_unique<SqlStore>(std::move(sql), std::move(clock));
}

}  // namespace darkforest::registry
