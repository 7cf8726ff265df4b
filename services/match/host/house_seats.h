#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "services/match/bots/house_bot.h"
#include "services/match/host/environment.h"
#include "services/match/host/trailing_copy.h"

namespace darkforest::host {

struct SeatedBot {
  SeatNumber seat;
  std::unique_ptr<HouseBot> bot;
};

// A new bot for each seat that has no player. Refuses with `unknown_bot`.
absl::StatusOr<std::vector<SeatedBot>> MakeHouseBots(const Recording& recording);

// Plays a match's house bots, off the host's thread. They are shown every view from tick 0, which
// after a takeover gives them back their memory. Bots that are not ready miss the tick.
class HouseSeats {
 public:
  HouseSeats(Scheduler& scheduler, const Replay& live, std::vector<SeatedBot> bots,
             std::function<void()> on_ready);

  // Sets the bots thinking about `tick`, the ticks before which are stored.
  void Prepare(TickNumber tick);

  // Whether they have answered that tick.
  bool ready() const { return !copy_ || copy_->next_tick() > tick_; }

  // Adds their answers, if they are ready.
  void AppendMoves(std::vector<Move>& moves) const;

 private:
  std::shared_ptr<std::vector<Move>> moves_ = std::make_shared<std::vector<Move>>();
  // Absent if the match has no house bots.
  std::optional<TrailingCopy> copy_;
  TickNumber tick_;
};

}  // namespace darkforest::host
