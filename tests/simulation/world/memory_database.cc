#include "tests/simulation/world/memory_database.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "common/base/check.h"
#include "common/base/status.h"

namespace darkforest::simulation {
namespace {

using registry::CheckRow;
using registry::HostRow;
using registry::LeaseRow;
using registry::MatchId;
using registry::MatchPart;
using registry::SeasonRow;
using registry::StoredBatch;
using registry::VersionKey;
using registry::VersionPart;

absl::Status DatabaseUnavailable() {
  return Refusal(absl::StatusCode::kUnavailable, "database_unavailable", "it is simulated");
}

// Writes go straight to the tables, and are undone unless they are committed.
class MemoryStore : public registry::Store, public registry::BotStore {
 public:
  MemoryStore(MemoryDatabase& database, Task crash)
      : database_(database), world_(database.world), crash_(std::move(crash)) {}

  absl::Status Begin() override {
    DF_CHECK(!open_);
    DF_RETURN_IF_ERROR(Reach());
    open_ = true;
    doomed_ = false;
    return absl::OkStatus();
  }

  absl::Status Commit() override {
    DF_CHECK(open_);
    const bool fails = doomed_ || (crash_ && world_.Chance(world_.fault_rates.failed_commit));
    const bool takes_effect = !doomed_ && (!fails || world_.Chance(500));
    if (takes_effect) undo_.clear();
    Rollback();
    if (!fails) return absl::OkStatus();
    ++world_.witness.tally["failed commits"];
    if (world_.sabotage != Sabotage::kReplyBeforeCommit) return DatabaseUnavailable();
    crash_();
    return absl::OkStatus();
  }

  void Rollback() override {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
    open_ = false;
  }

  absl::StatusOr<absl::Time> Now() override {
    DF_RETURN_IF_ERROR(Reach());
    return database_.Now();
  }

  absl::StatusOr<std::vector<SeasonRow>> ListSeasons(absl::Time since) override {
    DF_ASSIGN_OR_RETURN(std::vector<SeasonRow> rows, All(database_.seasons));
    std::erase_if(rows, [since](const SeasonRow& row) { return row.noted_at < since; });
    return rows;
  }
  absl::StatusOr<SeasonRow> ReadSeason(uint32_t season) override {
    DF_RETURN_IF_ERROR(Reach());
    return Find(database_.seasons, season).value_or(SeasonRow{.id = season});
  }
  absl::StatusOr<SeasonRow> LockSeason(uint32_t season) override {
    DF_CHECK(open_);
    return ReadSeason(season);
  }
  void PutSeason(const SeasonRow& row) override { Put(database_.seasons, row.id, row); }

  void AppendBatch(uint32_t season, const StoredBatch& batch) override {
    Insert(database_.batches, {season, batch.last_event}, batch);
  }
  absl::StatusOr<std::vector<StoredBatch>> ReadBatches(uint32_t season, uint64_t from_event,
                                                       int most) override {
    DF_RETURN_IF_ERROR(Reach());
    return Values(database_.batches.lower_bound({season, from_event}),
                  database_.batches.lower_bound({season + 1, 0}), most);
  }

  void PutSnapshot(uint32_t season, uint64_t event, absl::string_view summary) override {
    const uint64_t stored = LatestSnapshot(season).first;
    const auto row = Find(database_.seasons, season);
    if (stored > event && (!row || stored <= row->last_event)) return;
    Put(database_.snapshots, season, std::pair(event, std::string(summary)));
  }
  absl::StatusOr<std::string> ReadSnapshot(uint32_t season) override {
    DF_RETURN_IF_ERROR(Reach());
    return LatestSnapshot(season).second;
  }
  void PutSnapshotPart(registry::SnapshotPartId id, absl::string_view bytes) override {
    auto& parts = database_.snapshot_parts;
    const registry::SnapshotPartId kept = {id.season, id.part, LatestSnapshot(id.season).first};
    for (auto old = parts.lower_bound({id.season, id.part}); old != parts.lower_bound(kept);) {
      Put(parts, registry::SnapshotPartId(old++->first), std::nullopt);
    }
    Put(parts, id, std::string(bytes));
  }
  absl::StatusOr<std::string> ReadSnapshotPart(registry::SnapshotPartId id) override {
    DF_RETURN_IF_ERROR(Reach());
    return Find(database_.snapshot_parts, id).value_or("");
  }

  void MarkWaiting(uint32_t season, absl::Span<const uint32_t> players, absl::Time at) override {
    for (const uint32_t player : players) Put(database_.waiting, {season, player}, at);
  }
  absl::StatusOr<std::vector<uint32_t>> ListWaiting(uint32_t season, absl::Time since) override {
    DF_RETURN_IF_ERROR(Reach());
    std::vector<uint32_t> players;
    for (const auto& [key, at] : database_.waiting) {
      if (key.first == season && at > since) players.push_back(key.second);
    }
    return players;
  }
  absl::StatusOr<std::vector<registry::Sighting>> ListSightings(uint32_t /*season*/,
                                                                uint32_t /*first*/,
                                                                uint32_t /*count*/) override {
    return absl::UnimplementedError("the simulated organiser lists no players");
  }

  void PutHost(const HostRow& row) override {
    const bool leaving = row.leaving || Find(database_.hosts, row.id).value_or(row).leaving;
    Put(database_.hosts, row.id, HostRow{row.id, row.seen_at, leaving});
  }
  void DeleteHost(absl::string_view id) override {
    Put(database_.hosts, std::string(id), std::nullopt);
  }
  absl::StatusOr<std::vector<HostRow>> ListHosts() override { return All(database_.hosts); }

  absl::StatusOr<std::vector<LeaseRow>> ListLeases() override {
    DF_ASSIGN_OR_RETURN(std::vector<LeaseRow> leases, All(database_.leases));
    std::erase_if(
        leases, [](const LeaseRow& lease) { return lease.state >= registry::LeaseState::kScored; });
    return leases;
  }
  absl::StatusOr<std::vector<LeaseRow>> LockLeases(absl::Span<const MatchId> matches) override {
    DF_CHECK(open_ && std::ranges::is_sorted(matches));
    DF_RETURN_IF_ERROR(Reach());
    std::vector<LeaseRow> leases;
    for (const MatchId match : matches) {
      if (std::optional<LeaseRow> lease = Find(database_.leases, match)) leases.push_back(*lease);
    }
    return leases;
  }
  void PutLease(const LeaseRow& row) override { Put(database_.leases, row.id, row); }
  void DeleteLeasesUpTo(MatchId last) override {
    DeleteRange(database_.leases, {last.season, 0}, {last.season, last.match + 1});
  }

  void AppendTick(MatchId match, uint32_t tick, absl::string_view bytes) override {
    Insert(database_.ticks[match], tick, std::string(bytes));
  }
  absl::StatusOr<std::vector<std::string>> ReadTicks(MatchId match, uint32_t from_tick,
                                                     int most) override {
    DF_RETURN_IF_ERROR(Reach());
    auto& ticks = database_.ticks[match];
    return Values(ticks.lower_bound(from_tick), ticks.end(), most);
  }
  void DeleteTicks(MatchId match) override {
    auto& ticks = database_.ticks[match];
    while (!ticks.empty()) Put(ticks, ticks.begin()->first, std::nullopt);
  }

  void PutPart(MatchId match, MatchPart part, absl::string_view bytes) override {
    Put(database_.parts, {match, part}, std::string(bytes));
  }
  absl::StatusOr<registry::PartSlice> ReadPart(MatchId match, MatchPart part, uint64_t offset,
                                               uint64_t most) override {
    return Slice(database_.parts, {match, part}, offset, most);
  }
  void DeletePart(MatchId match, MatchPart part) override {
    Put(database_.parts, {match, part}, std::nullopt);
  }

  BotStore& bots() override { return *this; }

  void PutVersionPart(VersionKey id, VersionPart part, absl::string_view bytes) override {
    Put(database_.version_parts, {id, part}, std::string(bytes));
  }
  absl::StatusOr<registry::PartSlice> ReadVersionPart(VersionKey id, VersionPart part,
                                                      uint64_t offset, uint64_t most) override {
    return Slice(database_.version_parts, {id, part}, offset, most);
  }
  void DeleteVersionPart(VersionKey id, VersionPart part) override {
    Put(database_.version_parts, {id, part}, std::nullopt);
  }
  void CopyVersion(VersionKey from, VersionKey to) override {
    for (const auto part : {VersionPart::kFiles, VersionPart::kBuild, VersionPart::kCheck}) {
      Put(database_.version_parts, {to, part}, Find(database_.version_parts, {from, part}));
    }
  }

  void PutCheck(const CheckRow& row) override {
    Put(database_.checks, {row.id.season, row.id.player}, row);
  }
  absl::StatusOr<std::optional<CheckRow>> ReadCheck(uint32_t season, uint32_t player) override {
    DF_RETURN_IF_ERROR(Reach());
    return Find(database_.checks, {season, player});
  }
  void DeleteCheck(uint32_t season, uint32_t player) override {
    Put(database_.checks, {season, player}, std::nullopt);
  }
  absl::StatusOr<std::vector<CheckRow>> ListChecks(int most) override {
    DF_ASSIGN_OR_RETURN(std::vector<CheckRow> checks, All(database_.checks));
    std::ranges::sort(checks, {},
                      [](const CheckRow& row) { return std::pair(row.queued_at, row.id); });
    checks.resize(std::min<size_t>(checks.size(), most));
    return checks;
  }

  void PutRunner(const registry::RunnerRow& row) override { Put(database_.runners, row.id, row); }
  void DeleteRunner(absl::string_view id) override {
    Put(database_.runners, std::string(id), std::nullopt);
  }
  absl::StatusOr<std::vector<registry::RunnerRow>> ListRunners() override {
    return All(database_.runners);
  }

  void PutBotLog(MatchId match, uint32_t player, absl::string_view bytes) override {
    Put(database_.bot_logs, {match, player}, std::string(bytes));
  }
  absl::StatusOr<std::string> ReadBotLog(MatchId at_most, uint32_t player) override {
    DF_RETURN_IF_ERROR(Reach());
    for (MatchId match = at_most; match.match > 0; --match.match) {
      if (auto log = Find(database_.bot_logs, {match, player})) return *std::move(log);
    }
    return std::string();
  }
  void DeleteBotLogs(MatchId match) override {
    DeleteRange(database_.bot_logs, {match, 0}, {{match.season, match.match + 1}, 0});
  }

 private:
  template <typename Table>
  absl::StatusOr<registry::PartSlice> Slice(const Table& table, const typename Table::key_type& key,
                                            uint64_t offset, uint64_t most) {
    DF_RETURN_IF_ERROR(Reach());
    const std::optional<std::string> bytes = Find(table, key);
    if (!bytes) return absl::NotFoundError("no such part");
    return registry::PartSlice{bytes->substr(std::min(offset, bytes->size()), most), bytes->size()};
  }

  template <typename Table>
  void DeleteRange(Table& table, const typename Table::key_type& first,
                   const typename Table::key_type& end) {
    while (table.lower_bound(first) != table.lower_bound(end)) {
      Put(table, table.lower_bound(first)->first, std::nullopt);
    }
  }

  std::pair<uint64_t, std::string> LatestSnapshot(uint32_t season) {
    return Find(database_.snapshots, season).value_or(std::pair<uint64_t, std::string>());
  }

  // Comes before each statement that has an answer.
  absl::Status Reach() {
    if (open_ && doomed_) return DatabaseUnavailable();
    if (!crash_) return absl::OkStatus();
    if (!open_) database_.give_others_a_turn();
    const bool down = world_.timeline.Now() < database_.down_until;
    if (!down && !world_.Chance(world_.fault_rates.failed_read)) return absl::OkStatus();
    doomed_ = true;
    return DatabaseUnavailable();
  }

  template <typename Table, typename Row = typename Table::mapped_type>
  static std::optional<Row> Find(const Table& table, const typename Table::key_type& key) {
    const auto found = table.find(key);
    return found == table.end() ? std::nullopt : std::optional(found->second);
  }

  template <typename Iterator, typename Row = typename Iterator::value_type::second_type>
  static std::vector<Row> Values(Iterator next, Iterator end, size_t most) {
    std::vector<Row> rows;
    for (; next != end && rows.size() < most; ++next) rows.push_back(next->second);
    return rows;
  }

  template <typename Table>
  absl::StatusOr<std::vector<typename Table::mapped_type>> All(const Table& table) {
    DF_RETURN_IF_ERROR(Reach());
    return Values(table.begin(), table.end(), table.size());
  }

  // A key that is already taken fails the transaction, as a primary key does.
  template <typename Table>
  void Insert(Table& table, typename Table::key_type key, typename Table::mapped_type row) {
    doomed_ = doomed_ || table.contains(key);
    Put(table, std::move(key), std::move(row));
  }

  // Adds or replaces the row, or with nullopt deletes it.
  template <typename Table>
  void Put(Table& table, typename Table::key_type key,
           std::optional<typename Table::mapped_type> row) {
    DF_CHECK(open_);
    auto swap = [&table, key = std::move(key), row = std::move(row)]() mutable {
      auto old = table.extract(key);
      if (row) table.emplace(key, *std::move(row));
      row = old ? std::optional(std::move(old.mapped())) : std::nullopt;
    };
    swap();
    undo_.emplace_back(std::move(swap));
  }

  MemoryDatabase& database_;
  World& world_;
  // Null for an inspection.
  const Task crash_;
  bool open_ = false;
  // A statement of the open transaction has failed.
  bool doomed_ = false;
  std::vector<Task> undo_;
};

}  // namespace

std::unique_ptr<registry::Store> MemoryDatabase::Connect(Task crash) {
  return std::make_unique<MemoryStore>(*this, std::move(crash));
}

}  // namespace darkforest::simulation
