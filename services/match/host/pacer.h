#pragma once

#include <memory>
#include <vector>

#include "absl/time/time.h"
#include "common/core/random.h"
#include "services/match/host/environment.h"
#include "services/match/host/live_match.h"
#include "services/match/host/tick_store.h"

namespace darkforest::host {

// The most slots that share one length of tick.
inline constexpr int kSlotsPerTick = 10;
// A tick that would close this far behind time was stalled, and gets its window again.
inline constexpr absl::Duration kStall = absl::Milliseconds(50);

// Takes matches round their ticks, in slots. The matches of a slot open together, close together
// and are stored in one call, and the slots are staggered so that their work does not bunch. A
// lockstep match keeps its own pace, in a slot to itself.
//
// A window is counted from when the slot's last view was sent, and a tick opens only when the one
// before is stored. So a delay makes a match longer, and never a window shorter.
class Pacer {
 public:
  Pacer(const Environment& environment, TickStore& store, Random& entropy);
  ~Pacer();

  // Paces a match that is between ticks, until it ends or has to gather again.
  void Add(std::shared_ptr<LiveMatch> match);

  // Lets the open ticks close and be stored, and opens no more.
  void Halt() { halted_ = true; }

 private:
  class Slot;

  Environment environment_;
  TickStore& store_;
  Random& entropy_;
  std::vector<std::unique_ptr<Slot>> slots_;
  // When the newest staggered slot first opened, or will.
  absl::Time last_start_ = absl::InfinitePast();
  bool halted_ = false;
};

}  // namespace darkforest::host
