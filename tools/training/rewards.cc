#include "tools/training/rewards.h"

namespace darkforest::training {

void AddEventRewards(const Rewards& rewards, const TickEvents& events, absl::Span<float> by_seat) {
  const auto add = [&](SeatNumber seat, float reward) {
    if (seat.value() < by_seat.size()) by_seat[seat.value()] += reward;
  };
  for (const PickUp& taken : events.pick_ups) {
    const bool is_useful = taken.letter != kFlag && taken.letter != kMine && taken.letter != kFoil;
    add(taken.seat, taken.flags * rewards.flag + (is_useful ? rewards.item : 0));
  }
  for (const Shot& shot : events.shots) add(shot.seat, shot.hit_seats.size() * rewards.hit);
  for (const Death& death : events.deaths) {
    add(death.seat, rewards.death);
    if (death.killer) add(*death.killer, rewards.kill);
  }
}

}  // namespace darkforest::training
