#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/leases/lease.h"
#include "services/registry/log/store.h"
#include "services/registry/rules/season_transaction.h"

namespace darkforest::registry {

// Keeps what hosts read of a season's matches in step with its log, within one batch: a match that
// opens gets a lease, one that closes loses its ticks, and each learns who may reach it. So hosting
// needs no season in memory, and sees a change the moment that it is committed.
class LeaseUpdater {
 public:
  // Make it before the batch's first event. `clock` is the database's.
  LeaseUpdater(Store& store, uint32_t id, const Season& season, absl::Time clock);

  // Says that the batch will do nothing but finish these matches, so that it need not lock the
  // leases of the whole round. An empty list says nothing.
  void ExpectOnly(const std::vector<uint32_t>& matches);

  // Stores a match's last write: the score and the replay.
  absl::StatusOr<v1::WriteOutcome> Finish(SeasonTransaction& txn, const v1::TickWrite& write);

  // Deletes old matches' replays and their bots' logs, and returns how many replays.
  absl::StatusOr<uint32_t> Prune(SeasonTransaction& txn, const v1::PruneReplaysRequest& request);
  // Takes a step of the pruning that `keep_replays` asks for, if one is due.
  absl::Status PruneOldMatches(SeasonTransaction& txn);

  // Writes what follows from the batch's events. Call it after the last.
  absl::Status Close();

  bool opened_any() const { return season_.matches().size() > matches_before_; }

 private:
  // Locks those that are not locked yet. A batch asks for all that it needs together, since one at
  // a time could deadlock.
  absl::Status Lock(std::vector<MatchId> matches);
  void Open(const v1::RunningMatch& match);
  void Retire(LeaseRow& lease);
  void PutAccess(LeaseRow& lease, const v1::RunningMatch& match);

  Store& store_;
  const uint32_t id_;
  const Season& season_;
  const absl::Time clock_;
  const size_t matches_before_;
  const uint64_t access_before_;
  std::vector<MatchId> running_before_;
  std::vector<MatchId> expected_;
  Leases locked_;
};

}  // namespace darkforest::registry
