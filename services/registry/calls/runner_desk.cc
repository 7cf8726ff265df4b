#include "services/registry/calls/runner_desk.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "common/base/status.h"
#include "services/registry/calls/calls.h"
#include "services/registry/leases/lease.h"

namespace darkforest::registry {
namespace {

constexpr absl::Duration kLongestWaitForWork = absl::Seconds(1);
// A runner's row is stored again only when it says something new, or is this old.
constexpr absl::Duration kRenewRunnerAfter = absl::Milliseconds(1500);
constexpr absl::Duration kForgetRunnerAfter = absl::Minutes(1);
constexpr absl::Duration kOfferStands = absl::Seconds(2);
// Bots' logs can be a hundred times the size of a replay, and no audit needs them. This is a week
// of a ladder's matches.
constexpr uint32_t kMatchesWithLogs = 20'000;

RunnerRow RowFor(const v1::AwaitWorkRequest& request, absl::Time now) {
  v1::AwaitWorkRequest kept;
  *kept.mutable_languages() = request.languages();
  *kept.mutable_checking() = request.checking();
  return {request.runner_id(), now, kept.SerializeAsString()};
}

// The match services that hold a match with submitted bots.
absl::StatusOr<v1::AwaitWorkResponse> HostsWithWork(Store& store, absl::Time now) {
  DF_ASSIGN_OR_RETURN(const std::vector<LeaseRow> leases, store.ListLeases());
  absl::btree_set<std::string> addresses;
  for (const LeaseRow& lease : leases) {
    if (lease.needs_runner && IsHeld(lease, now)) addresses.insert(lease.address);
  }
  v1::AwaitWorkResponse work;
  for (const std::string& address : addresses) work.add_hosts(address);
  return work;
}

// Every replica locks logs' rows in this order, so that no two deadlock.
void PutLogsInOrder(BotStore& store, std::vector<const v1::SeatLog*> logs) {
  std::ranges::sort(logs, {}, [](const v1::SeatLog* log) {
    return std::tuple(log->id().season(), log->match(), log->id().player());
  });
  MatchId previous;
  for (const v1::SeatLog* log : logs) {
    const MatchId id = {log->id().season(), log->match()};
    if (std::exchange(previous, id) != id && id.match > kMatchesWithLogs) {
      store.DeleteBotLogs({id.season, id.match - kMatchesWithLogs});
    }
    store.PutBotLog(id, log->id().player(), log->SerializeAsString());
  }
}

}  // namespace

void RunnerDesk::Submit(v1::AwaitWorkRequest request, Done<v1::AwaitWorkResponse> done) {
  if (request.runner_id().empty()) {
    return done(Refusal(absl::StatusCode::kInvalidArgument, "invalid_runner",
                        "a runner needs a runner_id; draw one at each start"));
  }
  for (Wait& wait : waits_) wait.is_superseded |= wait.request.runner_id() == request.runner_id();
  waits_.push_back({std::move(request), std::move(done)});
}

void RunnerDesk::Submit(v1::StoreBotLogsRequest request, Done<v1::StoreBotLogsResponse> done) {
  logs_.push_back({std::move(request), std::move(done)});
}

void RunnerDesk::Submit(const v1::ListLanguagesRequest& /*request*/,
                        const Done<v1::ListLanguagesResponse>& done) {
  const absl::StatusOr<Runners> runners = Runners::Read(store_);
  runners.ok() ? done(runners->Languages()) : done(runners.status());
}

void RunnerDesk::Work() {
  const bool has_new_wait = !waits_.empty() && !waits_.back().arrived_at;
  if (!has_new_wait && logs_.empty()) return;
  const std::vector<Logs> calls = std::exchange(logs_, {});
  std::vector<const v1::SeatLog*> logs;
  for (const Logs& call : calls) {
    for (const v1::SeatLog& log : call.request.logs()) logs.push_back(&log);
  }
  const absl::Status status = Transact(store_, observer_, [&]() -> absl::StatusOr<Ending> {
    DF_ASSIGN_OR_RETURN(const Ending ending, NoteNewRunners());
    PutLogsInOrder(store_.bots(), logs);
    return logs.empty() ? ending : Ending::kCommit;
  });
  for (const Logs& call : calls) {
    status.ok() ? call.done(v1::StoreBotLogsResponse()) : call.done(status);
  }
  if (has_new_wait) status.ok() ? Poll() : RefuseWaits(status);
}

absl::StatusOr<Ending> RunnerDesk::NoteNewRunners() {
  DF_ASSIGN_OR_RETURN(const absl::Time now, store_.Now());
  DF_ASSIGN_OR_RETURN(const std::vector<RunnerRow> stored, store_.bots().ListRunners());
  // By id, as every replica locks them. A row that is unset is to be deleted.
  absl::btree_map<std::string, std::optional<RunnerRow>> changes;
  for (Wait& wait : waits_) {
    if (wait.arrived_at) continue;
    wait.arrived_at = now;
    changes[wait.request.runner_id()] = RowFor(wait.request, now);
  }
  for (const RunnerRow& row : stored) {
    const absl::Duration age = absl::AbsDuration(now - row.seen_at);
    if (const auto change = changes.find(row.id); change == changes.end()) {
      if (age > kForgetRunnerAfter) changes[row.id] = std::nullopt;
    } else if (const std::optional<RunnerRow>& fresh = change->second;
               age < kRenewRunnerAfter && fresh && fresh->request == row.request) {
      changes.erase(change);
    }
  }
  for (const auto& [id, row] : changes) {
    row ? store_.bots().PutRunner(*row) : store_.bots().DeleteRunner(id);
  }
  return changes.empty() ? Ending::kNothingToCommit : Ending::kCommit;
}

void RunnerDesk::Poll() {
  quiet_for_ = kForgetRunnerAfter;
  if (waits_.empty()) return;
  if (const absl::Status status = AnswerWaits(); !status.ok()) RefuseWaits(status);
}

absl::Status RunnerDesk::AnswerWaits() {
  DF_ASSIGN_OR_RETURN(const std::vector<CheckRow> checks, store_.bots().ListChecks(kChecksInView));
  DF_ASSIGN_OR_RETURN(const Runners runners, Runners::Read(store_));
  const absl::Time now = runners.now();
  DF_ASSIGN_OR_RETURN(const v1::AwaitWorkResponse hosts, HostsWithWork(store_, now));
  std::erase_if(offers_, [now](const Offer& offer) {
    return absl::AbsDuration(now - offer.at) >= kOfferStands;
  });

  for (auto wait = waits_.begin(); wait != waits_.end() && wait->arrived_at;) {
    const v1::AwaitWorkRequest& request = wait->request;
    const auto is_new = [&request](const std::string& host) {
      return std::ranges::count(request.hosts(), host) == 0;
    };
    const absl::Duration left =
        std::min(absl::Milliseconds(request.wait_ms()), kLongestWaitForWork) -
        absl::AbsDuration(now - *wait->arrived_at);
    if (const CheckRow* const check = ChooseCheck(*wait, runners, checks)) {
      offers_.push_back({*check, now});
      // A runner must learn of its matches even if the claim fails.
      Done<v1::AwaitWorkResponse> add_hosts =
          [hosts, done = std::move(wait->done)](absl::StatusOr<v1::AwaitWorkResponse> work) {
            if (!work.ok()) return done(hosts);
            work->MergeFrom(hosts);
            done(std::move(work));
          };
      dispatch_(MakeCall({}, ClaimCheckRequest{*check, request.runner_id()}, std::move(add_hosts)));
    } else if (wait->is_superseded || std::ranges::any_of(hosts.hosts(), is_new) ||
               left <= absl::ZeroDuration()) {
      wait->done(hosts);
    } else {
      quiet_for_ = std::min(quiet_for_, left);
      ++wait;
      continue;
    }
    wait = waits_.erase(wait);
  }
  return absl::OkStatus();
}

const CheckRow* RunnerDesk::ChooseCheck(const Wait& wait, const Runners& runners,
                                        const std::vector<CheckRow>& checks) const {
  if (!wait.request.wants_check() || wait.is_superseded) return nullptr;
  const auto chosen = std::ranges::find_if(checks, [&](const CheckRow& check) {
    return !runners.IsBusyWith(check) && std::ranges::count(offers_, check, &Offer::check) == 0 &&
           MayTake(wait.request, check, checks);
  });
  return chosen == checks.end() ? nullptr : &*chosen;
}

void RunnerDesk::RefuseWaits(const absl::Status& status) {
  for (const Wait& wait : std::exchange(waits_, {})) wait.done(status);
}

}  // namespace darkforest::registry
