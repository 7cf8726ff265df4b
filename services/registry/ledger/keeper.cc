#include "services/registry/ledger/keeper.h"

#include <algorithm>
#include <utility>

#include "common/core/status.h"
#include "services/registry/ledger/calls.h"
#include "services/registry/ledger/lease.h"
#include "services/registry/ledger/match_book.h"
#include "services/registry/ledger/rounds.h"
#include "services/registry/ledger/season_time.h"

namespace darkforest::registry {
namespace {

// Each failure can cost a rebuild, so polling waits this long before it tries again.
constexpr absl::Duration kRetryFailureAfter = absl::Seconds(1);
constexpr absl::Duration kRetryDamageAfter = absl::Minutes(1);

// Finds out who the caller is in the season as it now stands, and whether they may make the call.
absl::Status Identify(const Caller& caller, Reading& reading) {
  reading.caller = {.role = caller.role};
  if (caller.role == v1::ROLE_UNSPECIFIED && caller.token_hash) {
    reading.caller = FindToken(reading.season, *caller.token_hash);
  }
  return caller.Permit(reading.caller.role);
}

}  // namespace

Keeper::Keeper(Store& store, Observer& observer, const LedgerOptions& options, uint32_t id,
               const Bytes32& seed)
    : store_(store),
      observer_(observer),
      options_(options),
      secret_entropy_(seed, 0),
      round_entropy_(seed, 1),
      log_(store, observer, id, [this](const v1::Event& event) { check_in_waits_.Note(event); }) {}

void Keeper::Follow(const SeasonRow& row, absl::Time clock) {
  SetClock(row, clock);
  if (IsDamage(status_) && absl::AbsDuration(clock - failed_at_) < kRetryDamageAfter) return;
  if (log_.loaded()) status_ = log_.CatchUp(row);
  if (log_.loaded()) return;

  check_in_waits_.RefuseAll(status_);
  status_ = log_.Load(row);
  if (!IsDamage(status_)) return;
  failed_at_ = clock;
  observer_.Warn(status_.message());
  RefuseWaits(status_);
}

void Keeper::Work() {
  if (calls_.empty()) return;
  const bool writes = std::ranges::any_of(calls_, [](const auto& call) { return call->writes(); });
  if (!status_.ok() || writes || IsAnythingToSettle()) {
    RunBatches(/*settles=*/true).IgnoreError();
    return;
  }
  Reading season = reading();
  for (std::unique_ptr<Call>& call : std::exchange(calls_, {})) {
    absl::Status verdict = Identify(call->route.caller, season);
    if (verdict.ok()) verdict = call->Read(season);
    Decided decided = {std::move(call), std::move(verdict)};
    Answer(decided);
  }
}

absl::StatusOr<Settled> Keeper::Settle() {
  DF_RETURN_IF_ERROR(status_);
  settled_ = {};
  if (IsAnythingToSettle()) DF_RETURN_IF_ERROR(RunBatches(/*settles=*/true));
  return settled_;
}

void Keeper::Poll() {
  if (!status_.ok()) return;
  TellWaits();
  if (absl::AbsDuration(clock_ - failed_at_) < kRetryFailureAfter) return;
  bool notes = !log_.season().ended() && IsNoteDue(row_, clock_);
  // Another replica may always be first with the note, so these chores keep their own time.
  if (absl::AbsDuration(clock_ - tended_at_) >= kNoteEvery) {
    tended_at_ = clock_;
    seat_waits_.Renew(now_);
    notes |= seat_waits_.has_seen();
    if (!log_.season().running().empty()) VoidHopelessMatches();
  }
  const bool settles = !calls_.empty() || MustSettleUnasked();
  if ((settles || notes) && !RunBatches(settles).ok()) return;
  log_.SnapshotIfDue(options_.snapshot_events);
}

void Keeper::RefuseWaits(const absl::Status& status) {
  check_in_waits_.RefuseAll(status);
  seat_waits_.RefuseAll(status);
}

void Keeper::SetClock(const SeasonRow& row, absl::Time clock) {
  row_ = row;
  clock_ = clock;
  now_ = std::max(now_, SteadyTime(row, clock));
}

bool Keeper::IsAnythingToSettle() const {
  const Season& season = log_.season();
  const absl::Duration outage = absl::Seconds(season.settings().check_in().outage_after_seconds());
  return log_.rewound() || row_.from_backup || IsAnythingDue(season, now_) ||
         (!season.ended() && now_ - row_.noted_at > outage);
}

bool Keeper::MustSettleUnasked() const {
  const Season& season = log_.season();
  const bool awaited =
      !season.running().empty() || !season.waiting().empty() || !seat_waits_.empty();
  return log_.rewound() || row_.from_backup || IsRoundDue(season, row_, now_) ||
         (awaited && IsAnythingDue(season, now_));
}

void Keeper::VoidHopelessMatches() {
  for (const LeaseRow& lease : store_.ListLeases().value_or(std::vector<LeaseRow>())) {
    if (lease.id.season != row_.id || lease.state == LeaseState::kRunning) continue;
    v1::VoidMatchRequest request;
    request.set_match(lease.id.match);
    request.set_reason(std::string(WhyVoid(lease.state)));
    // If it fails, the lease still asks for it next time.
    Submit(MakeCall({}, std::move(request), Done<v1::VoidMatchResponse>([](const auto&) {})));
  }
}

absl::Status Keeper::RunBatches(bool settles) {
  absl::Status status = status_;
  for (bool finished = false; status.ok() && !finished;) {
    Pass pass = {.settles = settles};
    status = Transact(store_, observer_, [&] { return RunBatch(pass); });
    if (!status.ok()) {
      for (Decided& decided : pass.decided) decided.call->Refuse(status);
      break;
    }
    row_ = pass.row;
    log_.Confirm(pass.tip);
    if (pass.opened_round) observer_.LeasesChanged();
    for (Decided& decided : pass.decided) Answer(decided);
    finished = pass.finished;
  }
  if (status.ok()) {
    TellWaits();
    return status;
  }
  if (status_.ok()) failed_at_ = clock_;
  // Whatever became of the commit, the log knows, and memory is rebuilt from it.
  if (log_.loaded() && log_.season().last_event() != log_.tip().event) log_.Drop();
  if (!log_.loaded()) status_ = status;
  check_in_waits_.RefuseAll(status);
  for (const auto& call : std::exchange(calls_, {})) call->Refuse(status);
  return status;
}

absl::StatusOr<Ending> Keeper::RunBatch(Pass& pass) {
  DF_ASSIGN_OR_RETURN(pass.row, store_.LockSeason(row_.id));
  // Only now, so that a wait for the lock cannot make it stale.
  DF_ASSIGN_OR_RETURN(const absl::Time clock, store_.Now());
  SetClock(pass.row, clock);
  DF_RETURN_IF_ERROR(log_.CatchUp(pass.row));

  Season& season = log_.season();
  LogWriter writer = log_.StartWriting();
  MatchBook matches(store_, row_.id, season, clock);
  Turn turn(season, now_, secret_entropy_, writer);
  Batch batch = {{season, now_, writer.tip()}, turn, matches, seat_waits_, check_in_waits_};
  const bool all_recorded = season.last_event() == 0 || RecordWhatIsDue(turn, pass);
  if (all_recorded && pass.settles) DecideCalls(batch, pass);
  pass.finished = all_recorded && calls_.empty();
  if (season.last_event() == 0) return Ending::kNothingToCommit;

  const bool saw_waiting = seat_waits_.StoreSeen(store_, row_.id, now_);
  if (row_.last_event == 0) NoteRunning(pass.row, now_, clock);
  if (all_recorded && pass.settles) {
    Turn round_turn(season, now_, round_entropy_, writer);
    DF_RETURN_IF_ERROR(AdvanceRounds(store_, pass.row, round_turn));
  }
  DF_RETURN_IF_ERROR(matches.Close());
  pass.opened_round = matches.opened_any();
  pass.tip = writer.tip();
  if (pass.tip == log_.tip() && !saw_waiting && !IsNoteDue(row_, clock) &&
      pass.row.break_began_at == row_.break_began_at) {
    pass.row = row_;
    return Ending::kNothingToCommit;
  }
  writer.Flush();
  pass.row.last_event = pass.tip.event;
  pass.row.head = pass.tip.head;
  store_.PutSeason(pass.row);
  return Ending::kCommit;
}

// Returns false if it stopped with more to record.
bool Keeper::RecordWhatIsDue(Turn& turn, Pass& pass) {
  if (log_.rewound() || pass.row.from_backup) turn.RecordRestore(!pass.row.from_backup);
  pass.row.from_backup = false;

  const bool had_ended = turn.season().ended();
  bool all_recorded = turn.CreditOutage(pass.row.noted_at, options_.batch_events);
  if (all_recorded) {
    // The gap is made up for, and the next batch must not find it again.
    NoteRunning(pass.row, now_, clock_);
    all_recorded = !pass.settles || turn.Settle(options_.batch_events);
  }
  settled_.lapses += turn.lapses();
  settled_.ended |= turn.season().ended() && !had_ended;
  return all_recorded;
}

void Keeper::DecideCalls(Batch& batch, Pass& pass) {
  while (!calls_.empty() && batch.tip.event - log_.tip().event < options_.batch_events) {
    std::unique_ptr<Call> call = std::move(calls_.front());
    calls_.pop_front();
    absl::Status verdict = Identify(call->route.caller, batch);
    if (verdict.ok()) verdict = call->Decide(batch);
    pass.decided.push_back({std::move(call), std::move(verdict)});
  }
}

void Keeper::Answer(Decided& decided) {
  if (decided.verdict.ok()) {
    decided.call->Answer(options_.read_aside);
  } else {
    decided.call->Refuse(decided.verdict);
  }
}

void Keeper::TellWaits() {
  check_in_waits_.Deliver(reading().Receipt());
  seat_waits_.Review(reading(), row_, store_, clock_);
}

}  // namespace darkforest::registry
