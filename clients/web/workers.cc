#include "clients/web/workers.h"

#include <utility>

namespace darkforest::web {

bool Workers::Add(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  const size_t tasks = running_ + waiting_.size();
  if (tasks >= most_threads_ + most_waiting_) return false;
  waiting_.push_back(std::move(task));
  if (tasks >= threads_.size() && threads_.size() < most_threads_) {
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
  }
  added_.notify_one();
  return true;
}

void Workers::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    std::function<void()> task = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    lock.unlock();
    std::exchange(task, nullptr)();
    lock.lock();
    --running_;
  }
}

}  // namespace darkforest::web
