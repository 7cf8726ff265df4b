#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "absl/time/time.h"
#include "common/base/random.h"
#include "services/match/host/environment.h"
#include "services/match/host/live_match.h"
#include "services/match/host/tick_writer.h"

namespace darkforest::host {

// A slot with this many seats takes no more matches. Each slot costs the registry a commit a tick,
// and the larger it is, the longer its first match waits for its last to open.
inline constexpr int kSeatsPerSlot = 500;
// A tick that would close this far behind time was stalled, and gets its window again.
inline constexpr absl::Duration kStall = absl::Milliseconds(50);

// Opens and closes the ticks of matches, in groups called slots. The matches of a slot open one
// after another, close together and are stored in one call. Slots take turns to open, a few views
// at a time, so sending delays no slot's close. A lockstep match has a slot to itself, and shares
// only the call. A match whose runner is late leaves its slot, and finds another afterwards.
//
// A window is counted from when the slot's last view was sent, and a tick opens only when the one
// before is stored. So a delay makes a match longer, and never a window shorter.
class Pacer {
 public:
  Pacer(const Environment& environment, TickWriter& writer, Random& entropy);
  ~Pacer();

  // Paces a match that is between ticks, until it ends or has to gather again.
  void Add(std::shared_ptr<LiveMatch> match);

  // Lets the open ticks close and be stored, and opens no more.
  void Halt() { halted_ = true; }

 private:
  class Slot;

  void AwaitRunner(const std::shared_ptr<LiveMatch>& match);
  void AwaitOpening(Slot& slot);
  void OpenMore();

  Environment environment_;
  TickWriter& writer_;
  Random& entropy_;
  std::vector<std::unique_ptr<Slot>> slots_;
  // The slots that have views to send, in order.
  std::deque<Slot*> opening_;
  std::unique_ptr<Alarm> open_more_;
  bool halted_ = false;
};

}  // namespace darkforest::host
