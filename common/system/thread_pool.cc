#include "common/system/thread_pool.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace darkforest {
namespace {

// A commit costs far more CPU than a call. After a batch this large, more calls are likely on their
// way, so the thread pauses while they keep arriving, and they share a commit. A lone call never
// waits.
constexpr size_t kHeavyLoadTasks = 8;
constexpr std::chrono::milliseconds kGatherFor(2);
constexpr int kMostPauses = 5;

}  // namespace

void ThreadPool::Start(Routine routine) {
  const std::lock_guard lock(mutex_);
  threads_.emplace_back([this, routine = std::move(routine)] { Run(routine); });
}

void ThreadPool::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_up_.notify_all();
  for (std::thread& thread : threads_) {
    if (thread.joinable()) thread.join();
  }
}

void ThreadPool::Post(Task task) {
  ++backlog_;
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    const bool running = !threads_.empty() && !stopping_;
    if (running && threads_.size() < std::min<size_t>(backlog_, options_.most_threads)) {
      threads_.emplace_back([this] { Run({}); });
    }
  }
  wake_up_.notify_one();
}

void ThreadPool::PollNow() {
  {
    const std::lock_guard lock(mutex_);
    poll_now_ = true;
  }
  wake_up_.notify_one();
}

void ThreadPool::Run(const Routine& routine) {
  // On Linux each thread has its own niceness.
  if (options_.niceness != 0) setpriority(PRIO_PROCESS, gettid(), options_.niceness);
  using Clock = std::chrono::steady_clock;
  bool work_left = false;
  const auto has_work = [&] { return work_left || stopping_ || poll_now_ || !tasks_.empty(); };
  Clock::time_point next_poll = Clock::now();
  Clock::time_point polled_at = next_poll;
  std::deque<Task> tasks;
  for (;;) {
    {
      std::unique_lock lock(mutex_);
      if (routine.poll) {
        wake_up_.wait_until(lock, next_poll, has_work);
      } else {
        wake_up_.wait(lock, has_work);
      }
      if (std::exchange(poll_now_, false)) next_poll = Clock::now();
      if (options_.most_threads == 1) {
        tasks.swap(tasks_);
      } else if (!tasks_.empty()) {
        tasks.push_back(std::move(tasks_.front()));
        tasks_.pop_front();
      }
    }
    for (Task& task : tasks) {
      if (stopping_) return;
      std::exchange(task, nullptr)();
      --backlog_;
    }
    if (stopping_) return;
    work_left = routine.work && routine.work();
    if (routine.poll && Clock::now() >= next_poll) {
      routine.poll();
      polled_at = Clock::now();
    }
    if (routine.poll) next_poll = polled_at + absl::ToChronoMicroseconds(routine.poll_every());
    if (routine.gathers && !work_left && tasks.size() >= kHeavyLoadTasks) Gather();
    tasks.clear();
  }
}

void ThreadPool::Gather() const {
  for (int pause = 0; pause < kMostPauses; ++pause) {
    const size_t before = backlog_;
    std::this_thread::sleep_for(kGatherFor);
    if (backlog_ == before) return;
  }
}

}  // namespace darkforest
