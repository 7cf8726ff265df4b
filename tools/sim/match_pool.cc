#include "tools/sim/match_pool.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "tools/sim/lineup.h"
#include "tools/sim/play_match.h"

namespace darkforest {
namespace {

constexpr size_t kMostThreads = 1024;

bool IsPiped(const std::string& bot) { return IsProgram(bot) && !IsExecProgram(bot); }

}  // namespace

// One call of Play.
class MatchPool::Run {
 public:
  Run(MatchPool& pool, NextPlan next, OnMatch on_match)
      : pool_(pool), next_(next), on_match_(on_match) {}

  void Work(Worker& worker) {
    bool on_core = false;
    std::unique_lock lock(mutex_);
    while (more_ && !stop_.stop_requested()) {
      std::optional<MatchPlan> plan = next_();
      more_ = plan.has_value();
      if (!more_) break;
      const uint64_t place = begun_++;
      if (!on_core && std::ranges::any_of(plan->lineup, IsPiped)) {
        if (!worker.core) worker.core = pool_.cores_.Claim();
        Cores::StayOn(*worker.core);
        on_core = true;
      }
      const absl::StatusOr<const MatchSetup*> setup = pool_.SetupFor(plan->lineup.size());
      lock.unlock();
      absl::StatusOr<SimulatedMatch> played =
          setup.ok() ? PlayMatch(*std::move(plan), **setup, worker.shelf, stop_.get_token())
                     : setup.status();
      lock.lock();
      waiting_.emplace(place, std::move(played));
      DeliverInOrder();
    }
  }

  const absl::Status& status() const { return status_; }

 private:
  void DeliverInOrder() {
    while (!stop_.stop_requested() && waiting_.contains(delivered_)) {
      const absl::StatusOr<SimulatedMatch> played =
          std::move(waiting_.extract(delivered_++).mapped());
      status_ = played.status();
      if (!played.ok() || !on_match_(*played)) stop_.request_stop();
    }
  }

  MatchPool& pool_;
  NextPlan next_;
  OnMatch on_match_;
  std::stop_source stop_;
  std::mutex mutex_;
  bool more_ = true;
  uint64_t begun_ = 0;
  uint64_t delivered_ = 0;
  // The matches that have ended before an earlier one, by place.
  std::map<uint64_t, absl::StatusOr<SimulatedMatch>> waiting_;
  absl::Status status_;
};

MatchPool::MatchPool(v1::MatchSettings settings, uint32_t threads, ProgramOptions programs)
    : settings_(std::move(settings)),
      threads_(std::min<size_t>(threads > 0 ? threads : cores_.count(), kMostThreads)),
      catalog_(std::move(programs)) {
  settings_.set_order(v1::ORDER_SHUFFLED);
  while (workers_.size() < threads_) workers_.push_back({ProgramShelf(catalog_)});
}

MatchPool::~MatchPool() {
  for (Worker& worker : workers_) worker.shelf.DismissAll();
}

absl::Status MatchPool::Prepare(const std::string& bot) {
  return IsProgram(bot) ? catalog_.Prepare(bot).status() : absl::OkStatus();
}

absl::Status MatchPool::Play(NextPlan next, OnMatch on_match) {
  Run run(*this, next, on_match);
  std::vector<std::thread> threads;
  threads.reserve(threads_);
  for (Worker& worker : workers_) threads.emplace_back(&Run::Work, &run, std::ref(worker));
  for (std::thread& thread : threads) thread.join();
  return run.status();
}

absl::StatusOr<const MatchSetup*> MatchPool::SetupFor(uint32_t seats) {
  if (!setups_.contains(seats)) {
    DF_ASSIGN_OR_RETURN(MatchSetup setup, MatchSetup::Compile(settings_, seats));
    setups_.emplace(seats, std::move(setup));
  }
  return &setups_.at(seats);
}

}  // namespace darkforest
