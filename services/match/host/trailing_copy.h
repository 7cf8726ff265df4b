#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "services/match/host/callback_guard.h"
#include "services/match/host/environment.h"
#include "services/match/replay/recording.h"

namespace darkforest::host {

// A second copy of a live match, which plays its stored ticks off the host's thread. House bots,
// frames and histories use one, so that they cannot delay a tick or see one that is not stored.
class TrailingCopy {
 public:
  // Keeps each hand-over between the threads, and each page of a history, small.
  static constexpr uint32_t kTicksPerJob = 64;

  // Runs off the host's thread, and may outlive this object. `latest` is whether the copy has
  // reached the tick that was asked for.
  using Visit = std::function<void(const Recording& copy, bool latest)>;

  // `visit` sees the start of each tick once, in order from 0. `on_progress` runs on the host's
  // thread after each job, and may destroy this object.
  TrailingCopy(Scheduler& scheduler, const Replay& live, Visit visit,
               std::function<void()> on_progress);

  // Starts a job that plays towards `tick`, unless one is running or `tick` has been visited. Every
  // tick before `tick` must be in the live replay.
  void AdvanceTowards(TickNumber tick);

  // Whether a job, and so `visit`, may be running.
  bool busy() const { return busy_; }

  // The first tick that has not been visited.
  TickNumber next_tick() const { return next_tick_; }

 private:
  struct State;

  Scheduler& scheduler_;
  const Replay& live_;
  std::shared_ptr<State> state_;
  std::function<void()> on_progress_;
  TickLog::Cursor cursor_;
  TickNumber next_tick_;
  bool busy_ = false;
  CallbackGuard guard_;
};

}  // namespace darkforest::host
