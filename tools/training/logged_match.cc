#include "tools/training/logged_match.h"

#include <algorithm>
#include <utility>

#include "services/match/engine/messages.h"
#include "services/match/replay/replay.h"
#include "services/match/replay/tick_input.h"

namespace darkforest::training {

LoggedMatch::LoggedMatch(const PracticePlan& plan, const Encoding& encoding, Episode episode)
    : plan_(&plan),
      encoding_(&encoding),
      episode_(std::move(episode)),
      inventories_(plan.own_seats),
      match_(plan, episode_.seed) {}

void LoggedMatch::Restart(const Bytes32& seed, Episode& old) {
  std::swap(episode_, old);
  episode_.seed = seed;
  episode_.actions.clear();
  episode_.chains.clear();
  actions_played_ = chains_played_ = 0;
  std::ranges::fill(inventories_, Inventory());
  match_.Restart(*plan_, seed);
}

void LoggedMatch::PlayTick(std::vector<Move>& moves) {
  const size_t seats = HasUnplayedTick() ? inventories_.size() : 0;
  const uint8_t* const actions = episode_.actions.data() + actions_played_;
  actions_played_ += seats;
  moves.resize(seats);
  Move* next = moves.data();
  const Inventory* const inventories = inventories_.data();
  for (uint32_t seat = 0; seat < seats; ++seat) {
    next->seat = SeatNumber(seat);
    const bool acts = actions[seat] == Episode::kChainAction
                          ? !(next->chain = episode_.chains[chains_played_++]).empty()
                          : encoding_->FillChain(actions[seat], inventories[seat], next->chain);
    next += static_cast<int>(acts) & static_cast<int>(match().alive(SeatNumber(seat)));
  }
  moves.resize(next - moves.data());
  match_.Step(moves);
  // A living player's bag changes only in these two ways.
  for (const PickUp& pick_up : match().events().pick_ups) TakeInventory(pick_up.seat);
  for (const Shot& shot : match().events().shots) {
    if (shot.weapon == kDroplet) TakeInventory(shot.seat);
  }
}

void LoggedMatch::TakeInventory(SeatNumber seat) {
  if (seat.value() >= inventories_.size() || !match().alive(seat)) return;
  inventories_[seat.value()] = encoding_->InventoryOf(match().fighter(seat).bag);
}

std::string ReplayOf(const PracticePlan& plan, const Encoding& encoding, const Episode& episode,
                     const std::vector<std::string>& names) {
  Replay replay;
  LoggedMatch again(plan, encoding, episode);
  TickInput tick;
  while (!again.match().over()) {
    again.PlayTick(tick.moves);
    replay.ticks.Append(tick);
  }
  v1::ReplayHeader& header = replay.header;
  header.set_match(1);
  header.set_round(1);
  *header.mutable_settings() = plan.setup.settings();
  header.set_seed(AsString(episode.seed));
  for (const std::string& name : names) header.add_seats()->set_name(name);
  for (const std::string& name : plan.house_bots) header.add_seats()->set_name(name);
  *header.mutable_result() = ResultOf(again.match());
  return EncodeReplay(replay);
}

}  // namespace darkforest::training
