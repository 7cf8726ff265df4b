#include "services/registry/store/sql_bot_store.h"

#include <optional>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "services/registry/store/sql_rows.h"

namespace darkforest::registry {
namespace {

CheckRow CheckOf(SqlRow row) {
  return {.id = {Uint32Of(row[0]), Uint32Of(row[1]), Uint32Of(row[2])},
          .queued_at = TimeOf(row[3]),
          .claims = Uint32Of(row[4]),
          .runner_id = StringOf(row[5]),
          .claimed_at = TimeOf(row[6])};
}

class SqlBotStore final : public BotStore {
 public:
  explicit SqlBotStore(SqlConnection& sql) : sql_(sql) {}

  void PutVersionPart(VersionKey id, VersionPart part, absl::string_view bytes) override {
    sql_.Write(
        "INSERT INTO version_parts VALUES ($1, $2, $3, $4, $5)"
        " ON CONFLICT (season, player, version, part) DO UPDATE SET body = $5",
        {id.season, id.player, id.version, static_cast<int>(part), bytes});
  }

  absl::StatusOr<PartSlice> ReadVersionPart(VersionKey id, VersionPart part, uint64_t offset,
                                            uint64_t most) override {
    return SelectSlice(
        sql_, "FROM version_parts WHERE season = $3 AND player = $4 AND version = $5 AND part = $6",
        {Clamped(offset), Clamped(most), id.season, id.player, id.version, static_cast<int>(part)});
  }

  void DeleteVersionPart(VersionKey id, VersionPart part) override {
    sql_.Write(
        "DELETE FROM version_parts"
        " WHERE season = $1 AND player = $2 AND version = $3 AND part = $4",
        {id.season, id.player, id.version, static_cast<int>(part)});
  }

  void CopyVersion(VersionKey from, VersionKey to) override {
    sql_.Write(
        "INSERT INTO version_parts SELECT $1, $2, $3, part, body FROM version_parts"
        " WHERE season = $4 AND player = $5 AND version = $6",
        {to.season, to.player, to.version, from.season, from.player, from.version});
  }

  void PutCheck(const CheckRow& row) override {
    sql_.Write(
        "INSERT INTO checks VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (season, player)"
        " DO UPDATE SET version = $3, queued_at = $4, claims = $5, runner = $6, claimed_at = $7",
        {row.id.season, row.id.player, row.id.version, Micros(row.queued_at), row.claims,
         row.runner_id, Micros(row.claimed_at)});
  }

  absl::StatusOr<std::optional<CheckRow>> ReadCheck(uint32_t season, uint32_t player) override {
    std::optional<CheckRow> found;
    DF_RETURN_IF_ERROR(sql_.Read("SELECT * FROM checks WHERE season = $1 AND player = $2",
                                 {season, player}, [&found](SqlRow row) { found = CheckOf(row); }));
    return found;
  }

  void DeleteCheck(uint32_t season, uint32_t player) override {
    sql_.Write("DELETE FROM checks WHERE season = $1 AND player = $2", {season, player});
  }

  absl::StatusOr<std::vector<CheckRow>> ListChecks(int most) override {
    return SelectAll(sql_, "SELECT * FROM checks ORDER BY queued_at, season, player LIMIT $1",
                     {most}, CheckOf);
  }

  void PutRunner(const RunnerRow& row) override {
    sql_.Write(
        "INSERT INTO runners VALUES ($1, $2, $3)"
        " ON CONFLICT (runner) DO UPDATE SET seen_at = $2, request = $3",
        {row.id, Micros(row.seen_at), row.request});
  }

  void DeleteRunner(absl::string_view id) override {
    sql_.Write("DELETE FROM runners WHERE runner = $1", {id});
  }

  absl::StatusOr<std::vector<RunnerRow>> ListRunners() override {
    return SelectAll(sql_, "SELECT * FROM runners ORDER BY runner", {}, [](SqlRow row) {
      return RunnerRow{StringOf(row[0]), TimeOf(row[1]), StringOf(row[2])};
    });
  }

  void PutBotLog(MatchId match, uint32_t player, absl::string_view bytes) override {
    sql_.Write(
        "INSERT INTO bot_logs VALUES ($1, $2, $3, $4)"
        " ON CONFLICT (season, match_number, player) DO UPDATE SET body = $4",
        {match.season, match.match, player, bytes});
  }

  absl::StatusOr<std::string> ReadBotLog(MatchId at_most, uint32_t player) override {
    return SelectBytes(
        sql_,
        "SELECT body FROM bot_logs WHERE season = $1 AND player = $2 AND match_number <= $3"
        " ORDER BY match_number DESC LIMIT 1",
        {at_most.season, player, at_most.match});
  }

  void DeleteBotLogs(MatchId match) override {
    sql_.Write("DELETE FROM bot_logs WHERE season = $1 AND match_number = $2",
               {match.season, match.match});
  }

 private:
  SqlConnection& sql_;
};

}  // namespace

std::unique_ptr<BotStore> NewSqlBotStore(SqlConnection& sql) {
  return std::make_unique<SqlBotStore>(sql);
}

}  // namespace darkforest::registry
