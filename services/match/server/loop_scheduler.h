#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include "common/rpc/event_loop.h"
#include "common/system/thread_pool.h"
#include "services/match/host/environment.h"

namespace darkforest {

// The host's Scheduler, made of an event loop and a thread pool for the work that is run aside.
class LoopScheduler : public host::Scheduler {
 public:
  LoopScheduler(EventLoop& loop, size_t threads, int niceness = 0)
      : loop_(loop),
        pool_({.most_threads = threads, .most_waiting = kMostWaitingJobs, .niceness = niceness}) {
    pool_.Start({});
  }

  absl::Time Now() const override { return EventLoop::Now(); }

  std::unique_ptr<host::Alarm> NewAlarm(std::function<void()> task) override {
    return std::make_unique<LoopAlarm>(loop_, std::move(task));
  }

  void RunAside(std::function<void()> work, std::function<void()> done) override {
    auto job = [this, work = std::move(work), done = std::move(done)]() mutable {
      std::exchange(work, nullptr)();
      loop_.Post(std::move(done));
    };
    // A job cannot be refused, so a full pool makes the loop do it, which also holds back new ones.
    pool_.full() ? job() : pool_.Post(std::move(job));
  }

 private:
  // A match or a practice stream has only a few jobs at a time, so this is a last resort.
  static constexpr size_t kMostWaitingJobs = 100'000;

  struct LoopAlarm : host::Alarm {
    LoopAlarm(EventLoop& loop, std::function<void()> task) : timer(loop, std::move(task)) {}
    void SetAt(absl::Time when) override { timer.SetAt(when); }
    void Cancel() override { timer.Cancel(); }

    Timer timer;
  };

  EventLoop& loop_;
  ThreadPool pool_;
};

}  // namespace darkforest
