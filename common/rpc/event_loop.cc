#include "common/rpc/event_loop.h"

#include <algorithm>
#include <utility>

#include "absl/synchronization/notification.h"
#include "grpcpp/alarm.h"
#include "grpcpp/client_context.h"
#include "grpcpp/completion_queue.h"

namespace darkforest {
namespace {

// A due timer waits up to this long for messages that have already arrived, so that one which came
// before a deadline is handled before that deadline's timer.
constexpr absl::Duration kTimersYield = absl::Milliseconds(2);

thread_local const EventLoop* current_loop = nullptr;

// EventLoop::Now() is gRPC's monotonic clock, counted from the Unix epoch.
gpr_timespec ToMonotonic(absl::Time when) {
  if (when == absl::InfiniteFuture()) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  // gRPC rounds a deadline up to a millisecond, and so would sleep before a timer that is due.
  if (when <= EventLoop::Now()) return gpr_time_0(GPR_CLOCK_MONOTONIC);
  return gpr_time_from_nanos(absl::ToUnixNanos(when), GPR_CLOCK_MONOTONIC);
}

}  // namespace

EventLoop::EventLoop() : EventLoop(std::make_unique<grpc::CompletionQueue>()) {}

EventLoop::EventLoop(std::unique_ptr<grpc::CompletionQueue> queue)
    : queue_(std::move(queue)), wake_up_(std::make_unique<grpc::Alarm>()) {}

EventLoop::~EventLoop() { Stop(); }

void EventLoop::Start() {
  started_ = true;
  thread_ = std::thread([this] {
    current_loop = this;
    Run();
  });
}

void EventLoop::Stop() {
  if (thread_.joinable()) {
    Post([this] { CloseQueue(); });
    thread_.join();
  } else if (open_) {
    // The loop never started, so its tasks are dropped: they may use objects that were never made.
    CloseQueue();
    posted_.clear();
    Run();
  }
}

void EventLoop::CloseQueue() {
  {
    const std::lock_guard lock(mutex_);
    takes_posts_ = false;
  }
  open_ = false;
  for (grpc::ClientContext* call : client_calls_) call->TryCancel();
  queue_->Shutdown();
}

bool EventLoop::Post(Task task) {
  const std::lock_guard lock(mutex_);
  if (!takes_posts_) return false;
  if (posted_.empty()) wake_up_->Set(queue_.get(), gpr_time_0(GPR_CLOCK_MONOTONIC), this);
  posted_.push_back(std::move(task));
  return true;
}

void EventLoop::PostAndWait(Task task) {
  absl::Notification done;
  const auto run = [&] {
    task();
    done.Notify();
  };
  if (IsCurrent() || !started_ || !Post(run)) run();
  done.WaitForNotification();
}

bool EventLoop::IsCurrent() const { return current_loop == this; }

absl::Time EventLoop::Now() {
  const gpr_timespec now = gpr_now(GPR_CLOCK_MONOTONIC);
  return absl::TimeFromTimespec({now.tv_sec, now.tv_nsec});
}

void EventLoop::Run() {
  absl::Time timers_yield_until = absl::InfiniteFuture();
  while (true) {
    const absl::Time next_timer = HasTimers() ? timers_.begin()->first : absl::InfiniteFuture();
    void* tag = nullptr;
    bool ok = false;
    const auto outcome = queue_->AsyncNext(&tag, &ok, ToMonotonic(next_timer));
    if (outcome == grpc::CompletionQueue::SHUTDOWN) return;
    if (outcome == grpc::CompletionQueue::GOT_EVENT) {
      tag == this ? RunPosted() : static_cast<Completion*>(tag)->Complete(ok);
      const absl::Time now = Now();
      if (now < next_timer) continue;
      timers_yield_until = std::min(timers_yield_until, now + kTimersYield);
      if (now < timers_yield_until) continue;
    }
    timers_yield_until = absl::InfiniteFuture();
    RunDueTimers();
  }
}

void EventLoop::RunDueTimers() {
  // The count keeps a timer that sets itself for a past time from starving the sockets.
  const absl::Time now = Now();
  for (size_t left = timers_.size(); left > 0 && HasTimers(); --left) {
    const auto [when, timer] = *timers_.begin();
    if (when > now) return;
    timer->Cancel();
    timer->task_();
  }
}

void EventLoop::RunPosted() {
  {
    const std::lock_guard lock(mutex_);
    running_.swap(posted_);
  }
  for (Task& task : running_) task();
  running_.clear();
}

void Timer::SetAt(absl::Time when) {
  Cancel();
  entry_ = loop_.timers_.emplace(std::max(when, absl::UnixEpoch()), this);
}

void Timer::Cancel() {
  if (entry_) loop_.timers_.erase(*std::exchange(entry_, std::nullopt));
}

}  // namespace darkforest
