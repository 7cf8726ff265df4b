#include "services/registry/calls/season_runner.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "services/registry/calls/calls.h"
#include "services/registry/calls/rounds.h"
#include "services/registry/leases/bot_updater.h"
#include "services/registry/leases/lease.h"
#include "services/registry/leases/lease_updater.h"
#include "services/registry/log/season_time.h"
#include "services/registry/rules/retention.h"

namespace darkforest::registry {
namespace {

// Each failure can cost a rebuild, so polling waits this long before it tries again.
constexpr absl::Duration kRetryFailureAfter = absl::Seconds(1);
constexpr absl::Duration kRetryDamageAfter = absl::Minutes(1);

// Finds out who the caller is in the season as it now stands, and whether they may make the call.
absl::Status Identify(const Caller& caller, ReadContext& context) {
  context.caller = {.role = caller.role};
  if (caller.role == v1::ROLE_UNSPECIFIED && caller.token_hash) {
    context.caller = FindToken(context.season, *caller.token_hash);
  }
  return caller.Permit(context.caller.role);
}

// The matches that these calls finish, or none if they may change anything else.
std::vector<uint32_t> MatchesFinished(const std::deque<std::unique_ptr<Call>>& calls,
                                      const Season& season) {
  std::vector<uint32_t> matches;
  for (const std::unique_ptr<Call>& call : calls) {
    if (call->route.finishes != 0) {
      matches.push_back(call->route.finishes);
    } else if (call->Writes(season)) {
      return {};
    }
  }
  return matches;
}

}  // namespace

SeasonRunner::SeasonRunner(Store& store, Observer& observer, const DispatcherOptions& options,
                           uint32_t id, const Bytes32& seed, bool watched)
    : store_(store),
      observer_(observer),
      options_(options),
      secret_entropy_(seed, 0),
      round_entropy_(seed, 1),
      log_(store, observer, id, [this](const v1::Event& event) { queued_check_ins_.Note(event); }),
      vouches_for_log_(watched) {}

void SeasonRunner::Follow(const SeasonRow& row, absl::Time clock) {
  SetClock(row, clock);
  if (IsTooOld(status_)) return;
  if (IsDamage(status_) && absl::AbsDuration(clock - failed_at_) < kRetryDamageAfter) return;
  if (log_.loaded()) status_ = log_.CatchUp(row);
  if (log_.loaded()) return;

  queued_check_ins_.RefuseAll(status_);
  status_ = log_.Load(row);
  // The log is long past its snapshot, so whoever began the next one may never finish it.
  if (status_.ok() && log_.IsSnapshotDue(log_.loaded_from(), options_.snapshot_events)) {
    log_.BeginSnapshot();
  }
  if (!IsDamage(status_)) return;
  failed_at_ = clock;
  observer_.Warn(status_.message());
  RefuseAll(status_);
}

void SeasonRunner::Work() {
  if (calls_.empty()) return;
  const auto writes = [this](const auto& call) { return call->Writes(log_.season()); };
  if (!status_.ok() || std::ranges::any_of(calls_, writes) || IsAnythingToSettle()) {
    // Stores a part of the snapshot after each batch, so that a busy log cannot outrun it.
    if (RunBatches(/*settles=*/true).ok()) log_.ContinueSnapshot();
    return;
  }
  ReadContext current = context();
  for (std::unique_ptr<Call>& call : std::exchange(calls_, {})) {
    absl::Status verdict = Identify(call->route.caller, current);
    if (verdict.ok()) verdict = call->Read(current);
    Decided decided = {std::move(call), std::move(verdict)};
    Answer(decided);
  }
}

absl::StatusOr<Settled> SeasonRunner::Settle() {
  DF_RETURN_IF_ERROR(status_);
  settled_ = {};
  if (IsAnythingToSettle()) DF_RETURN_IF_ERROR(RunBatches(/*settles=*/true));
  return settled_;
}

void SeasonRunner::Poll() {
  if (!status_.ok()) return;
  NotifyCallers();
  if (absl::AbsDuration(clock_ - failed_at_) < kRetryFailureAfter) return;
  bool notes = IsNoteDue(log_.season(), row_, clock_) || IsRestartToRecord();
  // These have their own timer, since another replica may always write the note first.
  if (absl::AbsDuration(clock_ - chores_done_at_) >= kNoteEvery) {
    chores_done_at_ = clock_;
    seat_waits_.Renew(log_.season(), now_);
    notes |= seat_waits_.has_seen();
    if (!log_.season().running().empty()) VoidHopelessMatches();
  }
  const bool settles = !calls_.empty() || MustSettleUnasked();
  if ((settles || notes) && !RunBatches(settles).ok()) return;
  log_.ContinueSnapshot();
}

absl::Duration SeasonRunner::QuietFor() const {
  if (!status_.ok()) return absl::ZeroDuration();
  const Season& season = log_.season();
  const absl::Time soon = now_ + kNoteEvery;
  const bool busy = !seat_waits_.empty() || !season.check_in_queue().empty() ||
                    log_.is_taking_snapshot() || IsRestartToRecord() || MustSettleUnasked() ||
                    IsRoundDue(season, row_, soon) ||
                    (!season.running().empty() && IsAnythingDue(season, soon));
  return busy ? absl::ZeroDuration()
              : std::min(UntilNote(season, row_, clock_), chores_done_at_ + kNoteEvery - clock_);
}

void SeasonRunner::RefuseAll(const absl::Status& status) {
  for (const auto& call : std::exchange(calls_, {})) call->Refuse(status);
  queued_check_ins_.RefuseAll(status);
  seat_waits_.RefuseAll(status);
}

bool SeasonRunner::IsAtRest() const {
  return status_.ok() && log_.season().ended() && log_.season().running().empty() &&
         calls_.empty() && !log_.is_taking_snapshot() && !IsAnythingToSettle();
}

void SeasonRunner::SetClock(const SeasonRow& row, absl::Time clock) {
  row_ = row;
  clock_ = clock;
  now_ = std::max(now_, SteadyTime(row, clock));
}

bool SeasonRunner::IsRestartToRecord() const {
  return log_.rewound() || row_.from_backup || (!vouches_for_log_ && !log_.season().ended());
}

bool SeasonRunner::IsAnythingToSettle() const {
  const Season& season = log_.season();
  return IsRestartToRecord() || IsAnythingDue(season, now_) ||
         IsOutage(season, LastInService(row_), now_);
}

bool SeasonRunner::MustSettleUnasked() const {
  const Season& season = log_.season();
  const bool awaited =
      !season.running().empty() || !season.check_in_queue().empty() || !seat_waits_.empty();
  return log_.rewound() || row_.from_backup || IsRoundDue(season, row_, now_) ||
         NextPruning(season, SeasonTime(season, InstantOf(now_))) ||
         (awaited && IsAnythingToSettle());
}

void SeasonRunner::VoidHopelessMatches() {
  for (const LeaseRow& lease : store_.ListLeases().value_or(std::vector<LeaseRow>())) {
    if (lease.id.season != row_.id || lease.state == LeaseState::kRunning) continue;
    v1::VoidMatchRequest request;
    request.set_match(lease.id.match);
    request.set_reason(std::string(WhyVoid(lease.state)));
    // If it fails, the lease still asks for it next time.
    Submit(MakeCall({}, std::move(request), Done<v1::VoidMatchResponse>([](const auto&) {})));
  }
}

absl::Status SeasonRunner::RunBatches(bool settles) {
  absl::Status status = status_;
  for (bool finished = false; status.ok() && !finished;) {
    BatchState state = {.settles = settles};
    status = Transact(store_, observer_, [&] { return RunBatch(state); });
    if (!status.ok()) {
      for (Decided& decided : state.decided) decided.call->Refuse(status);
      break;
    }
    row_ = state.row;
    log_.Confirm(state.tip);
    vouches_for_log_ = true;
    if (state.begins_snapshot) log_.BeginSnapshot();
    if (state.has_work_to_claim) observer_.LeasesChanged();
    for (Decided& decided : state.decided) Answer(decided);
    finished = state.finished;
  }
  if (status.ok()) {
    NotifyCallers();
    return status;
  }
  if (status_.ok()) failed_at_ = clock_;
  // The commit may or may not have happened, so the season is rebuilt from the stored log.
  if (log_.loaded() && log_.season().last_event() != log_.tip().event) {
    log_.Drop();
    if (!first_failure_ || first_failure_->after_event != log_.tip().event) {
      first_failure_ = {log_.tip().event, now_};
    }
  }
  if (!log_.loaded()) status_ = status;
  queued_check_ins_.RefuseAll(status);
  for (const auto& call : std::exchange(calls_, {})) call->Refuse(status);
  return status;
}

absl::StatusOr<Ending> SeasonRunner::RunBatch(BatchState& state) {
  DF_ASSIGN_OR_RETURN(state.row, store_.LockSeason(row_.id));
  // The clock is read under the lock, so that waiting for the lock cannot make it stale.
  DF_ASSIGN_OR_RETURN(const absl::Time clock, store_.Now());
  SetClock(state.row, clock);
  DF_RETURN_IF_ERROR(log_.CatchUp(state.row));

  if (first_failure_ && first_failure_->after_event == log_.tip().event) {
    state.row.failing_since = std::min(first_failure_->at, LastInService(state.row));
  }

  Season& season = log_.season();
  LogWriter writer = log_.StartWriting();
  LeaseUpdater matches(store_, row_.id, season, clock);
  BotUpdater bots(store_, season, clock);
  SeasonTransaction txn(season, now_, secret_entropy_, writer);
  BatchContext batch = {{season, now_, writer.tip(), log_.freeze_tip(), state.row},
                        txn,
                        matches,
                        bots,
                        seat_waits_,
                        queued_check_ins_};
  const bool all_recorded = season.last_event() == 0 || RecordWhatIsDue(txn, state);
  if (all_recorded && state.settles) DecideCalls(batch, state);
  state.finished = all_recorded && calls_.empty();
  if (season.last_event() == 0) return Ending::kNothingToCommit;

  const bool saw_waiting = seat_waits_.StoreSeen(store_, row_.id, now_);
  if (row_.last_event == 0) NoteRunning(state.row, now_, clock);
  if (all_recorded && state.settles) {
    DF_RETURN_IF_ERROR(matches.PruneOldMatches(txn));
    SeasonTransaction round_txn(season, now_, round_entropy_, writer);
    DF_RETURN_IF_ERROR(AdvanceRounds(store_, state.row, round_txn));
  }
  DF_RETURN_IF_ERROR(matches.Close());
  bots.Close();
  state.has_work_to_claim = matches.opened_any() || bots.changed_checks();
  state.tip = writer.tip();
  const bool has_events = state.tip != log_.tip();
  if (!has_events && !saw_waiting && !bots.changed_checks() && !IsNoteDue(season, row_, clock) &&
      state.row.break_began_at == row_.break_began_at) {
    state.row = row_;
    return Ending::kNothingToCommit;
  }
  writer.Flush();
  if (has_events && state.gap_credited) state.row.failing_since.reset();
  state.begins_snapshot = log_.IsSnapshotDue(state.row.snapshot_event, options_.snapshot_events);
  if (state.begins_snapshot) state.row.snapshot_event = state.tip.event;
  state.row.last_event = state.tip.event;
  state.row.head = state.tip.head;
  store_.PutSeason(state.row);
  return Ending::kCommit;
}

// Unless this replica has watched the log all along, the database may be an older copy, whose
// secrets and seeds players have since seen.
void SeasonRunner::RecordRestart(SeasonTransaction& txn, SeasonRow& row) {
  const Season& season = txn.season();
  if (log_.rewound() || row.from_backup) {
    txn.RecordRestore(/*rewound=*/!std::exchange(row.from_backup, false));
    txn.RecordRestart(/*voids_matches=*/false);
  } else if (!vouches_for_log_ && !season.ended()) {
    const bool voids_matches =
        !season.running().empty() &&
        now_ - row.noted_at > absl::Seconds(season.settings().check_in().outage_after_seconds());
    const bool has_secrets = season.has_check_ins() && season.roster().active().size() > 0;
    if (voids_matches || has_secrets) txn.RecordRestart(voids_matches);
  }
}

// Returns false if it stopped with more to record.
bool SeasonRunner::RecordWhatIsDue(SeasonTransaction& txn, BatchState& state) {
  RecordRestart(txn, state.row);
  const bool had_ended = txn.season().ended();
  bool all_recorded = txn.CreditOutage(LastInService(state.row), options_.batch_events);
  if (all_recorded) {
    // Any outage is now credited, and the next batch must not credit it again.
    NoteRunning(state.row, now_, clock_);
    state.gap_credited = true;
    all_recorded = !state.settles || txn.Settle(options_.batch_events);
  }
  settled_.lapses += txn.lapses();
  settled_.ended |= txn.season().ended() && !had_ended;
  return all_recorded;
}

void SeasonRunner::DecideCalls(BatchContext& batch, BatchState& state) {
  if (batch.tip == log_.tip()) batch.matches.ExpectOnly(MatchesFinished(calls_, batch.season));
  while (!calls_.empty() && batch.tip.event - log_.tip().event < options_.batch_events) {
    std::unique_ptr<Call> call = std::move(calls_.front());
    calls_.pop_front();
    absl::Status verdict = Identify(call->route.caller, batch);
    if (verdict.ok()) verdict = call->Decide(batch);
    state.decided.push_back({std::move(call), std::move(verdict)});
  }
}

void SeasonRunner::Answer(Decided& decided) {
  if (decided.verdict.ok()) {
    decided.call->Answer(options_.background_reader);
  } else {
    decided.call->Refuse(decided.verdict);
  }
}

void SeasonRunner::NotifyCallers() {
  queued_check_ins_.Deliver(context().Receipt());
  seat_waits_.Review(context(), store_, clock_);
}

}  // namespace darkforest::registry
