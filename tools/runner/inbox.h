#pragma once

#include <sys/eventfd.h>

#include <mutex>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "tools/pipes/descriptor.h"

namespace darkforest::runner {

// Tasks from any thread, for one that waits in epoll.
class Inbox {
 public:
  using Task = absl::AnyInvocable<void()>;

  // Readable while there are tasks.
  int descriptor() const { return bell_.number(); }

  void Post(Task task) {
    std::unique_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    const bool is_first = tasks_.size() == 1;
    lock.unlock();
    if (is_first) eventfd_write(bell_.number(), 1);
  }

  std::vector<Task> Take() {
    eventfd_t rings = 0;
    eventfd_read(bell_.number(), &rings);
    const std::lock_guard lock(mutex_);
    return std::exchange(tasks_, {});
  }

 private:
  Descriptor bell_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex_;
  std::vector<Task> tasks_;
};

}  // namespace darkforest::runner
