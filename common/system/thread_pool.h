#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/time/time.h"

namespace darkforest {

// Threads for work that blocks, added as they are needed. Any thread may call it.
class ThreadPool {
 public:
  using Task = absl::AnyInvocable<void()>;

  struct Options {
    size_t most_threads = 1;
    // How many tasks may wait for a thread before the pool is full().
    size_t most_waiting = 0;
    // Above 0, the threads yield the CPU to the rest of the process.
    int niceness = 0;
  };

  // What a pool of one thread does besides its tasks. It runs all the tasks that were posted while
  // it was busy and then `work` once, which is how the registry's calls come to share a commit.
  struct Routine {
    // Returns whether it has more to do.
    std::function<bool()> work;
    // Runs on time, however busy the thread is.
    std::function<void()> poll;
    // How long after the last poll the next is due. It is asked again after each run of `work`.
    std::function<absl::Duration()> poll_every;
    // Whether to pause briefly under heavy load, so that more tasks share each run of `work`.
    bool gathers = false;
  };

  explicit ThreadPool(Options options) : options_(options) {}
  ~ThreadPool() { Stop(); }

  // Tasks posted before then wait for it.
  void Start(Routine routine);

  // Waits for what is running, and drops the rest.
  void Stop();

  // Ask full() before taking on new work. Post itself never refuses, so that work which another
  // pool has already accepted can be handed on.
  bool full() const { return backlog_ >= options_.most_threads + options_.most_waiting; }
  void Post(Task task);

  // Runs `poll` without waiting for its time.
  void PollNow();

 private:
  void Run(const Routine& routine);
  void Gather() const;

  const Options options_;
  std::mutex mutex_;
  std::condition_variable wake_up_;
  std::deque<Task> tasks_;
  bool poll_now_ = false;
  std::atomic<bool> stopping_ = false;
  // How many posted tasks have yet to finish.
  std::atomic<size_t> backlog_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace darkforest
