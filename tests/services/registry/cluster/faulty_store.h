#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

// A real store whose commits fail on request, and which can be pointed at another database.
class FaultyStore : public Store {
 public:
  enum class Commits { kSucceed, kFail, kSucceedUnheard, kFailWithEvents };

  explicit FaultyStore(std::unique_ptr<Store> store) : real(std::move(store)) {}

  absl::Status Begin() override {
    if (before_begin) std::exchange(before_begin, nullptr)();
    ++transactions;
    appended_ = false;
    return real->Begin();
  }
  absl::Status Commit() override {
    if (commits == Commits::kFail || (commits == Commits::kFailWithEvents && appended_)) {
      real->Rollback();
    } else {
      DF_RETURN_IF_ERROR(real->Commit());
      ++committed;
      if (commits != Commits::kSucceedUnheard) return absl::OkStatus();
    }
    return Refusal(absl::StatusCode::kUnavailable, "database_unavailable", "the test says so");
  }
  void Rollback() override { real->Rollback(); }
  absl::StatusOr<absl::Time> Now() override { return real->Now(); }

  absl::StatusOr<std::vector<SeasonRow>> ListSeasons(absl::Time since) override {
    DF_ASSIGN_OR_RETURN(std::vector<SeasonRow> rows, real->ListSeasons(since));
    season_rows_read += rows.size();
    return rows;
  }
  absl::StatusOr<SeasonRow> ReadSeason(uint32_t id) override {
    ++season_rows_read;
    return real->ReadSeason(id);
  }
  absl::StatusOr<SeasonRow> LockSeason(uint32_t id) override { return real->LockSeason(id); }
  void PutSeason(const SeasonRow& row) override { real->PutSeason(row); }
  void AppendBatch(uint32_t id, const StoredBatch& batch) override {
    appended_ = true;
    real->AppendBatch(id, batch);
  }
  absl::StatusOr<std::vector<StoredBatch>> ReadBatches(uint32_t id, uint64_t from,
                                                       int most) override {
    ++log_reads;
    return real->ReadBatches(id, from, most);
  }
  void PutSnapshot(uint32_t id, uint64_t event, absl::string_view bytes) override {
    real->PutSnapshot(id, event, bytes);
  }
  absl::StatusOr<std::string> ReadSnapshot(uint32_t id) override {
    if (before_snapshot_read) std::exchange(before_snapshot_read, nullptr)();
    return real->ReadSnapshot(id);
  }
  void PutSnapshotPart(SnapshotPartId id, absl::string_view bytes) override {
    ++snapshot_parts;
    real->PutSnapshotPart(id, bytes);
  }
  absl::StatusOr<std::string> ReadSnapshotPart(SnapshotPartId id) override {
    return real->ReadSnapshotPart(id);
  }

  void MarkWaiting(uint32_t id, absl::Span<const uint32_t> players, absl::Time at) override {
    real->MarkWaiting(id, players, at);
  }
  absl::StatusOr<std::vector<uint32_t>> ListWaiting(uint32_t id, absl::Time since) override {
    return real->ListWaiting(id, since);
  }
  absl::StatusOr<std::vector<Sighting>> ListSightings(uint32_t id, uint32_t first,
                                                      uint32_t count) override {
    return real->ListSightings(id, first, count);
  }

  void PutHost(const HostRow& row) override { real->PutHost(row); }
  void DeleteHost(absl::string_view id) override { real->DeleteHost(id); }
  absl::StatusOr<std::vector<HostRow>> ListHosts() override { return real->ListHosts(); }
  absl::StatusOr<std::vector<LeaseRow>> ListLeases() override { return real->ListLeases(); }
  absl::StatusOr<std::vector<LeaseRow>> LockLeases(absl::Span<const MatchId> ids) override {
    leases_locked += ids.size();
    return real->LockLeases(ids);
  }
  void PutLease(const LeaseRow& row) override { real->PutLease(row); }
  void DeleteLeasesUpTo(MatchId last) override { real->DeleteLeasesUpTo(last); }

  void AppendTick(MatchId id, uint32_t tick, absl::string_view bytes) override {
    real->AppendTick(id, tick, bytes);
  }
  absl::StatusOr<std::vector<std::string>> ReadTicks(MatchId id, uint32_t from, int most) override {
    return real->ReadTicks(id, from, most);
  }
  void DeleteTicks(MatchId id) override { real->DeleteTicks(id); }
  void PutPart(MatchId id, MatchPart part, absl::string_view bytes) override {
    real->PutPart(id, part, bytes);
  }
  absl::StatusOr<PartSlice> ReadPart(MatchId id, MatchPart part, uint64_t offset,
                                     uint64_t most) override {
    return real->ReadPart(id, part, offset, most);
  }
  void DeletePart(MatchId id, MatchPart part) override { real->DeletePart(id, part); }
  BotStore& bots() override { return real->bots(); }

  std::unique_ptr<Store> real;
  Commits commits = Commits::kSucceed;
  // Each runs once, as if another replica had got in just before that call.
  std::function<void()> before_begin;
  std::function<void()> before_snapshot_read;
  int transactions = 0;
  int committed = 0;
  size_t season_rows_read = 0;
  size_t leases_locked = 0;
  int log_reads = 0;
  int snapshot_parts = 0;

 private:
  bool appended_ = false;
};

}  // namespace darkforest::registry
