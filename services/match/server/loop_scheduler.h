#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "common/serving/event_loop.h"
#include "services/match/host/environment.h"

namespace darkforest {

// A scheduler on an event loop, with threads of its own for the work that is run aside.
class LoopScheduler : public host::Scheduler {
 public:
  enum class Priority { kNormal, kLow };

  LoopScheduler(EventLoop& loop, unsigned threads, Priority priority);
  // Waits for the work that has begun, and drops the rest.
  ~LoopScheduler() override;

  absl::Time Now() const override { return EventLoop::Now(); }
  std::unique_ptr<host::Alarm> NewAlarm(std::function<void()> task) override;
  void RunAside(std::function<void()> work, std::function<void()> done) override;

 private:
  struct Job {
    std::function<void()> work;
    std::function<void()> done;
  };

  void RunJobs(Priority priority);

  EventLoop& loop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace darkforest
