#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "absl/time/time.h"
#include "services/match/host/environment.h"

namespace darkforest {

// A clock that moves only when it is told to, and runs every task on the test's own thread.
class FakeScheduler : public host::Scheduler {
 public:
  absl::Time Now() const override { return now_; }

  std::unique_ptr<host::Alarm> NewAlarm(std::function<void()> task) override {
    return std::make_unique<FakeAlarm>(*this, std::move(task));
  }

  void RunAside(std::function<void()> work, std::function<void()> done) override {
    ++jobs_run_aside;
    After(aside_takes, [work = std::move(work), done = std::move(done)] {
      work();
      done();
    });
  }

  void After(absl::Duration delay, std::function<void()> task) {
    At(now_ + delay, std::move(task));
  }

  // Runs what falls due in `span`, each task at its time.
  void RunFor(absl::Duration span) {
    const absl::Time end = now_ + span;
    while (!tasks_.empty() && tasks_.begin()->first.first <= end) {
      const auto next = tasks_.extract(tasks_.begin());
      now_ = std::max(now_, next.key().first);
      next.mapped()();
    }
    now_ = std::max(now_, end);
  }

  // Lets time pass with nothing running, as when a process is stopped.
  void Freeze(absl::Duration span) { now_ += span; }

  absl::Duration aside_takes;
  int jobs_run_aside = 0;

 private:
  using Key = std::pair<absl::Time, uint64_t>;

  class FakeAlarm : public host::Alarm {
   public:
    FakeAlarm(FakeScheduler& scheduler, std::function<void()> task)
        : scheduler_(scheduler), task_(std::move(task)) {}
    ~FakeAlarm() override { scheduler_.tasks_.erase(key_); }

    void SetAt(absl::Time when) override {
      Cancel();
      key_ = scheduler_.At(when, task_);
    }
    void Cancel() override { scheduler_.tasks_.erase(key_); }

   private:
    FakeScheduler& scheduler_;
    std::function<void()> task_;
    Key key_;
  };

  Key At(absl::Time when, std::function<void()> task) {
    return tasks_.emplace(Key(when, ++tasks_made_), std::move(task)).first->first;
  }

  absl::Time now_ = absl::UnixEpoch();
  std::map<Key, std::function<void()>> tasks_;
  uint64_t tasks_made_ = 0;
};

}  // namespace darkforest
