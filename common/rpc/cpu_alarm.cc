#include "common/rpc/cpu_alarm.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

namespace darkforest {

// The signal goes only to this thread, which blocks it, so it needs no handler.
CpuAlarm::CpuAlarm() : thread_(pthread_self()) {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGRTMIN);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGRTMIN;
  // The C library has no other name for this field.
  event._sigev_un._tid = gettid();
  timer_t timer = {};
  if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0) timer_ = timer;
}

CpuAlarm::~CpuAlarm() {
  if (timer_) timer_delete(*timer_);
}

bool CpuAlarm::Await(absl::Duration cpu, absl::Duration timeout) {
  const itimerspec once = {.it_value = absl::ToTimespec(cpu)};
  if (!timer_ || timer_settime(*timer_, 0, &once, nullptr) != 0) return true;
  const timespec longest = absl::ToTimespec(std::max(timeout, absl::ZeroDuration()));
  return sigtimedwait(&signals_, nullptr, &longest) > 0;
}

void CpuAlarm::Ring() const { pthread_kill(thread_, SIGRTMIN); }

}  // namespace darkforest
