#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace darkforest::web {

// Threads for work that blocks, started as they are needed. Any thread may call.
class Workers {
 public:
  Workers(size_t most_threads, size_t most_waiting)
      : most_threads_(most_threads), most_waiting_(most_waiting) {}

  // Returns false, and drops `task`, if too many are waiting. Destroying the workers drops those
  // that wait, and waits for those that run.
  bool Add(std::function<void()> task);

 private:
  void Work(const std::stop_token& stop);

  const size_t most_threads_;
  const size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::function<void()>> waiting_;
  size_t running_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace darkforest::web
