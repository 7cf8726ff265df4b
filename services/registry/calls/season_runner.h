#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/base/random.h"
#include "services/registry/calls/call.h"
#include "services/registry/calls/queued_check_in_calls.h"
#include "services/registry/calls/seat_waits.h"
#include "services/registry/log/observer.h"
#include "services/registry/log/season_log.h"
#include "services/registry/log/store_transaction.h"

namespace darkforest::registry {

struct DispatcherOptions {
  // Of the tokens that belong to no season.
  Bytes32 admin_token_hash{};
  Bytes32 host_token_hash{};
  // Zeros, which no token has for its hash, if runners are not let in.
  Bytes32 runner_token_hash{};
  // Every secret, seating and match seed is drawn from it.
  Bytes32 seed{};
  BackgroundReader background_reader;
  // A batch takes on no more once it has this many events.
  size_t batch_events = 10'000;
  // The fewest events between a season's snapshots.
  uint64_t snapshot_events = 10'000;
};

// What settling recorded.
struct Settled {
  uint32_t lapses = 0;
  bool ended = false;
};

// Runs one season on one replica: decides its calls in batches, and does what falls due with time.
class SeasonRunner {
 public:
  // `watched` says that this replica was already running when the season was created.
  SeasonRunner(Store& store, Observer& observer, const DispatcherOptions& options, uint32_t id,
               const Bytes32& seed, bool watched);

  // Brings the season up to `row`, which was read just before the database's `clock`. Call it
  // before each use of the rest.
  void Follow(const SeasonRow& row, absl::Time clock);

  // Why the season cannot be used just now, if it cannot.
  const absl::Status& status() const { return status_; }
  // Only while status() is OK.
  ReadContext context() const { return {log_.season(), now_, log_.tip(), log_.freeze_tip(), row_}; }

  // False too while the season cannot be used.
  bool KnowsToken(const Bytes32& token_hash) const {
    return status_.ok() && FindToken(log_.season(), token_hash).role != v1::ROLE_UNSPECIFIED;
  }

  void Submit(std::unique_ptr<Call> call) { calls_.push_back(std::move(call)); }

  // Answers every call submitted. It takes the lock only if one writes or something is due.
  void Work();

  // Records what is due.
  absl::StatusOr<Settled> Settle();

  // Notes that the registry is running, opens a round that is due, prunes old matches and voids
  // those whose leases ask for it. It settles only while a match runs or a caller is yet to be
  // answered.
  void Poll();
  // For how long after Poll another would find nothing, if no call comes and nobody else writes.
  absl::Duration QuietFor() const;

  // Ends the calls that are yet to be decided, and those that are queued or wait for a seat.
  void RefuseAll(const absl::Status& status);

  // Whether the season is over and nothing is left to do in it.
  bool IsAtRest() const;
  // Frees the season's memory, until the next Follow.
  void Unload() { log_.Drop(); }
  const LogTip& tip() const { return log_.tip(); }

 private:
  struct Decided {
    std::unique_ptr<Call> call;
    absl::Status verdict;
  };
  // What one batch is to do, and what it did.
  struct BatchState {
    bool settles = true;
    bool gap_credited = false;
    bool finished = false;
    // Whether a host or a runner may now have something to claim.
    bool has_work_to_claim = false;
    bool begins_snapshot = false;
    std::vector<Decided> decided;
    SeasonRow row;
    LogTip tip;
  };

  void SetClock(const SeasonRow& row, absl::Time clock);
  bool IsRestartToRecord() const;
  bool IsAnythingToSettle() const;
  bool MustSettleUnasked() const;
  void VoidHopelessMatches();

  // Runs batches until all is recorded and no call is left. After a failure, refuses them all.
  absl::Status RunBatches(bool settles);
  absl::StatusOr<Ending> RunBatch(BatchState& state);
  void RecordRestart(SeasonTransaction& txn, SeasonRow& row);
  bool RecordWhatIsDue(SeasonTransaction& txn, BatchState& state);
  void DecideCalls(BatchContext& batch, BatchState& state);
  void Answer(Decided& decided);
  void NotifyCallers();

  Store& store_;
  Observer& observer_;
  const DispatcherOptions& options_;
  // Rounds draw apart from secrets, so that a seeded season's matches do not depend on check-ins.
  Random secret_entropy_;
  Random round_entropy_;
  SeasonLog log_;
  absl::Status status_;
  SeasonRow row_;
  absl::Time clock_;
  // The season's time.
  absl::Time now_;
  // When a batch or a load last failed, on the database's clock.
  absl::Time failed_at_ = absl::InfinitePast();
  // The first batch that failed to store its events after the log's latest one, if any has.
  struct Failure {
    uint64_t after_event = 0;
    absl::Time at;
  };
  std::optional<Failure> first_failure_;
  // Whether this replica knows that the log has lost no events: it has run since the season's
  // creation, or has recorded its own start.
  bool vouches_for_log_;
  absl::Time chores_done_at_ = absl::InfinitePast();
  Settled settled_;
  std::deque<std::unique_ptr<Call>> calls_;
  SeatWaits seat_waits_;
  QueuedCheckInCalls queued_check_ins_;
};

}  // namespace darkforest::registry
