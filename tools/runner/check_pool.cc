#include "tools/runner/check_pool.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/game/bot_files.h"
#include "common/game/limits.h"
#include "common/rpc/log.h"
#include "tools/sandbox/build.h"
#include "tools/sandbox/check.h"
#include "tools/sandbox/confinement.h"
#include "tools/sim/cores.h"

namespace darkforest::runner {
namespace {

constexpr int64_t kCheckBytes = BuildLimits().confinement.memory_bytes;
// A check that has taken this long makes way for another beside it, up to kMostChecks times the
// usual number. So a few slow builds delay a quick one only briefly.
constexpr absl::Duration kSlowCheck = absl::Seconds(4);
constexpr size_t kMostChecks = 4;

}  // namespace

CheckPool::CheckPool(const RegistryClient& registry, Sandbox& sandbox, std::string runner_id,
                     int64_t memory_bytes, RunnerMetrics& metrics)
    : registry_(registry),
      sandbox_(sandbox),
      runner_id_(std::move(runner_id)),
      most_bytes_(memory_bytes / 2),
      usual_checks_(std::max<size_t>(Cores().count() / 2, 2)),
      metrics_(metrics) {}

CheckPool::~CheckPool() {
  for (Running& check : running_) check.thread.request_stop();
}

void CheckPool::Describe(v1::AwaitWorkRequest& request) {
  const std::lock_guard lock(mutex_);
  running_.remove_if([](const Running& check) { return check.done; });
  request.clear_checking();
  size_t recent = 0;
  for (const Running& check : running_) {
    if (!check.given_up) *request.add_checking() = check.id;
    if (absl::Now() - check.since < kSlowCheck) ++recent;
  }
  const bool fits = running_.empty() || (std::ssize(running_) + 1) * kCheckBytes <= most_bytes_;
  request.set_wants_check(fits && recent < usual_checks_ &&
                          running_.size() < kMostChecks * usual_checks_ &&
                          request.checking_size() == std::ssize(running_));
}

void CheckPool::Start(v1::ClaimedCheck claim) {
  Running& check = running_.emplace_back();
  check.id = claim.id();
  check.since = absl::Now();
  ++count_;
  check.thread =
      std::jthread([this, &check, claim = std::move(claim)](const std::stop_token& stop) {
        const absl::Status status = Check(claim, stop);
        --count_;
        if (!status.ok() && !stop.stop_requested()) {
          LogWarning("could not check a version, and hands it back: ", status.message());
          check.given_up = true;
          AwaitRecovery(stop);
        }
        const std::lock_guard lock(mutex_);
        check.done = true;
        ended_.notify_one();
      });
}

// A version fails if runners keep giving it up, so one that cannot run anything must take none.
void CheckPool::AwaitRecovery(const std::stop_token& stop) {
  while (SleepUnlessStopped(absl::Seconds(limits::kRunnerLeaseSeconds), stop) &&
         !RunBuildCommand(sandbox_, "true", {}, {}, stop).ok()) {
  }
}

absl::Status CheckPool::Check(const v1::ClaimedCheck& claim, const std::stop_token& stop) {
  DF_ASSIGN_OR_RETURN(CheckedBot checked,
                      CheckBot(sandbox_, claim.files(), claim.settings(), claim.limits(), stop));
  v1::FinishCheckRequest report;
  report.set_runner_id(runner_id_);
  *report.mutable_id() = claim.id();
  if (checked.check.failure().empty()) report.set_build(PackBotFiles(checked.built));
  *report.mutable_check() = std::move(checked.check);
  ClientOptions options = registry_.options();
  options.stop = stop;
  options.patience = absl::Minutes(1);
  DF_RETURN_IF_ERROR(registry_.With(options).FinishCheck(std::move(report)).status());
  metrics_.checks.Increment();
  return absl::OkStatus();
}

void CheckPool::AwaitAnEnd(absl::Duration span) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, absl::ToChronoMilliseconds(span),
                  [this] { return std::ranges::any_of(running_, &Running::done); });
}

int64_t CheckPool::reserved_bytes() const {
  return std::min(std::max<int64_t>(count_, 1) * kCheckBytes, most_bytes_);
}

}  // namespace darkforest::runner
