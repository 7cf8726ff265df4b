#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/time/time.h"
#include "common/core/limits.h"

namespace darkforest::registry {

// A thread for work that blocks. It runs all the tasks that were posted while it was busy and then
// `work` once, which is how calls come to share a commit. Any thread may call it.
class Worker {
 public:
  using Task = absl::AnyInvocable<void()>;

  struct Routine {
    // Returns whether it has more to do.
    std::function<bool()> work;
    // Runs on time, however busy the thread is.
    std::function<void()> poll;
    absl::Duration poll_every;
    // Whether to pause briefly under heavy load, so that more calls share each commit.
    bool gathers = false;
  };

  ~Worker() { Stop(); }

  // Tasks posted before then wait for it.
  void Start(Routine routine);

  // Waits for what is running, and drops the rest.
  void Stop();

  void Post(Task task);

  // Runs `poll` without waiting for its time.
  void PollNow();

  // How many posted tasks have yet to finish.
  size_t backlog() const { return backlog_; }
  bool full() const { return backlog_ >= limits::kQueuedCalls; }

 private:
  void Run(const Routine& routine);
  void Gather() const;

  std::mutex mutex_;
  std::condition_variable wake_up_;
  std::vector<Task> tasks_;
  bool poll_now_ = false;
  std::atomic<bool> stopping_ = false;
  std::atomic<size_t> backlog_ = 0;
  std::thread thread_;
};

}  // namespace darkforest::registry
