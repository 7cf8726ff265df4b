#pragma once

#include <csignal>
#include <ctime>
#include <optional>

#include "absl/time/time.h"

namespace darkforest {

// Lets a thread sleep until the process has been busy, at no cost while it is idle. The thread that
// waits must be the one that makes and destroys it.
class CpuAlarm {
 public:
  CpuAlarm();
  CpuAlarm(const CpuAlarm&) = delete;
  CpuAlarm& operator=(const CpuAlarm&) = delete;
  ~CpuAlarm();

  // Returns true once the process has used `cpu` more CPU time or on Ring, and false after
  // `timeout`. Where the system has no such timer, it returns true at once.
  bool Await(absl::Duration cpu, absl::Duration timeout);

  // Ends the wait, or the next one. Any thread may call it.
  void Ring() const;

 private:
  pthread_t thread_;
  sigset_t signals_{};
  std::optional<timer_t> timer_;
};

}  // namespace darkforest
