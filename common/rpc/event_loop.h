#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/any_invocable.h"
#include "absl/time/time.h"

namespace grpc {
class Alarm;
class ClientContext;
class CompletionQueue;
}  // namespace grpc

namespace darkforest {

class Timer;

// One thread on one gRPC completion queue. Handlers, timers and posted tasks all run on it, one at
// a time, so what only they touch needs no lock. None of them may block.
class EventLoop {
 public:
  using Task = absl::AnyInvocable<void()>;

  // What the tag of every operation on the queue points to.
  class Completion {
   public:
    virtual void Complete(bool ok) = 0;

   protected:
    ~Completion() = default;
  };

  // A loop for clients only. A server has its own: RpcServer::loop().
  EventLoop();
  explicit EventLoop(std::unique_ptr<grpc::CompletionQueue> queue);
  ~EventLoop();

  // Starts the thread. Tasks posted and timers set before then wait for it.
  void Start();

  // Runs the tasks already posted, cancels the client calls in flight and joins the thread.
  void Stop();

  // Runs `task` on the loop, after those posted before it. Any thread may call, and a burst of
  // posts costs one wake-up. Once the loop has stopped, returns false and drops the task.
  bool Post(Task task);

  // The same, and waits until it has run. If the loop is not running, the calling thread runs it.
  void PostAndWait(Task task);

  // Whether the calling thread is the loop's.
  bool IsCurrent() const;

  // The time on the clock that timers use, which is never set back. Only differences have meaning.
  static absl::Time Now();

  // The rest is for code that starts gRPC operations, on the loop's thread.
  grpc::CompletionQueue& queue() { return *queue_; }

  // False once Stop has closed the queue, when no operation may start.
  bool open() const { return open_; }

  // The calls that Stop must cancel.
  absl::flat_hash_set<grpc::ClientContext*>& client_calls() { return client_calls_; }

 private:
  friend class Timer;
  using Timers = std::multimap<absl::Time, Timer*>;

  void Run();
  bool HasTimers() const { return open_ && !timers_.empty(); }
  void RunDueTimers();
  void RunPosted();
  void CloseQueue();

  std::unique_ptr<grpc::CompletionQueue> queue_;
  bool open_ = true;
  Timers timers_;
  absl::flat_hash_set<grpc::ClientContext*> client_calls_;
  std::vector<Task> running_;

  std::mutex mutex_;
  // Set exactly while `posted_` has tasks.
  std::unique_ptr<grpc::Alarm> wake_up_;
  std::vector<Task> posted_;
  bool takes_posts_ = true;

  std::atomic<bool> started_ = false;
  std::thread thread_;
};

// A tag that calls `kMethod` on its owner, with no allocation for each operation.
template <typename Owner, void (Owner::*kMethod)(bool ok)>
class MethodTag final : public EventLoop::Completion {
 public:
  explicit MethodTag(Owner* owner) : owner_(owner) {}
  void Complete(bool ok) override { (owner_->*kMethod)(ok); }

 private:
  Owner* owner_;
};

// Runs a task on a loop at a set time, to the millisecond. Use and destroy it on the loop's thread,
// or while the loop is not running. The task may set its own timer again, but not destroy it.
class Timer {
 public:
  Timer(EventLoop& loop, EventLoop::Task task) : loop_(loop), task_(std::move(task)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { Cancel(); }

  // Replaces any earlier setting. `when` is on the clock of EventLoop::Now().
  void SetAt(absl::Time when);
  void SetAfter(absl::Duration delay) { SetAt(EventLoop::Now() + delay); }
  void Cancel();

 private:
  friend class EventLoop;

  EventLoop& loop_;
  EventLoop::Task task_;
  std::optional<EventLoop::Timers::iterator> entry_;
};

}  // namespace darkforest
