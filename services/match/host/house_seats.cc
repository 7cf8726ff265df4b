#include "services/match/host/house_seats.h"

#include <utility>

#include "common/base/bytes.h"
#include "common/base/status.h"

namespace darkforest::host {

absl::StatusOr<std::vector<SeatedBot>> MakeHouseBots(const Recording& recording) {
  const v1::ReplayHeader& header = recording.replay().header;
  const Match& match = recording.match();
  std::vector<SeatedBot> bots;
  for (const SeatNumber seat : match.all_seats()) {
    const v1::Seat& occupant = header.seats(seat.value());
    if (occupant.player() != 0) continue;
    DF_ASSIGN_OR_RETURN(
        std::unique_ptr<HouseBot> bot,
        MakeHouseBot(occupant.name(), match.rules(), *FromBytes(header.seed()), seat));
    bots.push_back({seat, std::move(bot)});
  }
  return bots;
}

HouseSeats::HouseSeats(Scheduler& scheduler, const Replay& live, std::vector<SeatedBot> bots,
                       std::function<void()> on_ready) {
  if (bots.empty()) return;
  auto think = [bots = std::make_shared<std::vector<SeatedBot>>(std::move(bots)), moves = moves_](
                   const Recording& copy, bool /*latest*/) {
    moves->clear();
    for (const auto& [seat, bot] : *bots) {
      if (copy.match().alive(seat)) moves->push_back({seat, bot->Act(copy.match().ViewOf(seat))});
    }
  };
  copy_.emplace(scheduler, live, std::move(think), [this, on_ready = std::move(on_ready)] {
    ready() ? on_ready() : copy_->AdvanceTowards(tick_);
  });
}

void HouseSeats::Prepare(TickNumber tick) {
  tick_ = tick;
  if (copy_) copy_->AdvanceTowards(tick);
}

void HouseSeats::AppendMoves(std::vector<Move>& moves) const {
  if (ready()) moves.insert(moves.end(), moves_->begin(), moves_->end());
}

}  // namespace darkforest::host
