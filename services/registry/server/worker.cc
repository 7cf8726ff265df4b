#include "services/registry/server/worker.h"

#include <chrono>
#include <utility>

namespace darkforest::registry {
namespace {

// A commit costs far more CPU than a call. When many come together more are about to, and short
// pauses, for as long as each brings more, save most commits. A lone call never waits.
constexpr size_t kHeavyLoadTasks = 8;
constexpr std::chrono::milliseconds kGatherFor(2);
constexpr int kMostPauses = 5;

}  // namespace

void Worker::Start(Routine routine) {
  thread_ = std::thread([this, routine = std::move(routine)] { Run(routine); });
}

void Worker::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_up_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Worker::Post(Task task) {
  ++backlog_;
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  wake_up_.notify_one();
}

void Worker::PollNow() {
  {
    const std::lock_guard lock(mutex_);
    poll_now_ = true;
  }
  wake_up_.notify_one();
}

void Worker::Run(const Routine& routine) {
  using Clock = std::chrono::steady_clock;
  bool work_left = false;
  const auto has_work = [&] { return work_left || stopping_ || poll_now_ || !tasks_.empty(); };
  Clock::time_point next_poll = Clock::now();
  std::vector<Task> tasks;
  for (;;) {
    {
      std::unique_lock lock(mutex_);
      if (routine.poll) {
        wake_up_.wait_until(lock, next_poll, has_work);
      } else {
        wake_up_.wait(lock, has_work);
      }
      if (std::exchange(poll_now_, false)) next_poll = Clock::now();
      tasks.swap(tasks_);
    }
    for (Task& task : tasks) {
      if (stopping_) return;
      task();
      --backlog_;
    }
    if (stopping_) return;
    work_left = routine.work && routine.work();
    if (routine.poll && Clock::now() >= next_poll) {
      routine.poll();
      next_poll = Clock::now() + absl::ToChronoMilliseconds(routine.poll_every);
    }
    if (routine.gathers && !work_left && tasks.size() >= kHeavyLoadTasks) Gather();
    tasks.clear();
  }
}

void Worker::Gather() const {
  for (int pause = 0; pause < kMostPauses; ++pause) {
    const size_t before = backlog_;
    std::this_thread::sleep_for(kGatherFor);
    if (backlog_ == before) return;
  }
}

}  // namespace darkforest::registry
