#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "services/match/host/environment.h"
#include "services/match/host/lifeline.h"
#include "services/match/replay/recording.h"

namespace darkforest::host {

// A second copy of a live match, which trails it off the host's thread. House bots, frames and
// histories are worked out on one, so they cannot delay a tick, nor see one that is not stored.
class Follower {
 public:
  // Keeps each hand-over between the threads, and each page of a history, small.
  static constexpr uint32_t kTicksPerStretch = 64;

  // Runs off the host's thread, and may outlive the follower. `latest` is whether the copy stands
  // at the tick that was asked for.
  using Visit = std::function<void(const Recording& copy, bool latest)>;

  // `visit` sees the start of each tick once, in order from 0. `on_progress` runs on the host's
  // thread after each stretch of visits, and may destroy the follower.
  Follower(Scheduler& scheduler, const Replay& live, Visit visit,
           std::function<void()> on_progress);

  // Starts a stretch of visits towards `tick`, unless one is under way or none is left. Every tick
  // before `tick` must be in the live replay.
  void HeadFor(uint32_t tick);

  // While it is, `visit` may be running.
  bool busy() const { return busy_; }

  // How many ticks have been visited.
  uint32_t visited() const { return visited_; }

 private:
  struct Copy;

  Scheduler& scheduler_;
  const Replay& live_;
  std::shared_ptr<Copy> copy_;
  std::function<void()> on_progress_;
  TickLog::Cursor cursor_;
  uint32_t visited_ = 0;
  bool busy_ = false;
  Lifeline lifeline_;
};

}  // namespace darkforest::host
