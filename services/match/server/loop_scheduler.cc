#include "services/match/server/loop_scheduler.h"

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace darkforest {
namespace {

constexpr int kLowPriorityNiceness = 15;

class LoopAlarm : public host::Alarm {
 public:
  LoopAlarm(EventLoop& loop, std::function<void()> task) : timer_(loop, std::move(task)) {}

  void SetAt(absl::Time when) override { timer_.SetAt(when); }
  void Cancel() override { timer_.Cancel(); }

 private:
  Timer timer_;
};

}  // namespace

LoopScheduler::LoopScheduler(EventLoop& loop, unsigned threads, Priority priority) : loop_(loop) {
  while (threads_.size() < threads) threads_.emplace_back([this, priority] { RunJobs(priority); });
}

LoopScheduler::~LoopScheduler() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

std::unique_ptr<host::Alarm> LoopScheduler::NewAlarm(std::function<void()> task) {
  return std::make_unique<LoopAlarm>(loop_, std::move(task));
}

void LoopScheduler::RunAside(std::function<void()> work, std::function<void()> done) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back({std::move(work), std::move(done)});
  }
  changed_.notify_one();
}

void LoopScheduler::RunJobs(Priority priority) {
  // On Linux each thread has its own niceness.
  if (priority == Priority::kLow) setpriority(PRIO_PROCESS, gettid(), kLowPriorityNiceness);
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::exchange(job.work, nullptr)();
    loop_.Post(std::move(job.done));
  }
}

}  // namespace darkforest
