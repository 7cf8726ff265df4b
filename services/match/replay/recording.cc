#include "services/match/replay/recording.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/base/check.h"
#include "common/base/status.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/tick_input.h"

namespace darkforest {

absl::StatusOr<Recording> Recording::Start(v1::ReplayHeader header) {
  DF_ASSIGN_OR_RETURN(Match match, OpenMatch(header));
  return Recording({.header = std::move(header)}, std::move(match));
}

void Recording::Play(const TickInput& tick) {
  last_tick_ = tick;
  const auto is_dead = [&](SeatNumber seat) {
    return seat.value() < match_.seats() && !match_.alive(seat);
  };
  std::erase_if(last_tick_.removed, is_dead);
  std::erase_if(last_tick_.moves, [&](const Move& move) { return is_dead(move.seat); });
  std::ranges::sort(last_tick_.removed);
  DF_CHECK(FaultOf(last_tick_, match_).empty());
  StepAndLog();
}

absl::Status Recording::Redo(const v1::StoredTick& stored) {
  const auto invalid = [&](const auto&... why) {
    return Refusal(absl::StatusCode::kDataLoss, "invalid_tick", "tick ", stored.tick(), ": ",
                   why...);
  };
  const uint32_t next = match_.tick().value();
  if (stored.tick() != next) return invalid("the next one is ", next);
  if (stored.seats_size() != stored.chains_size()) return invalid("not one chain for each seat");

  last_tick_ = {};
  for (const uint32_t seat : stored.removed_seats()) last_tick_.removed.emplace_back(seat);
  for (int i = 0; i < stored.seats_size(); ++i) {
    const absl::StatusOr<Chain> chain = Chain::Parse(stored.chains(i), match_.rules().max_steps);
    if (!chain.ok()) return invalid(SentenceOf(chain.status()));
    last_tick_.moves.push_back({SeatNumber(stored.seats(i)), *chain});
  }
  for (const v1::Refusals& refusals : stored.refusals()) {
    last_tick_.refusals.push_back(
        {SeatNumber(refusals.seat()), refusals.late(), refusals.invalid(), refusals.not_first()});
  }
  if (const std::string fault = FaultOf(last_tick_, match_); !fault.empty()) return invalid(fault);

  StepAndLog();
  if (!std::ranges::equal(match_.events().order, stored.seats(), {}, &SeatNumber::value)) {
    return invalid("its chains are not in the order that the seed gives");
  }
  return absl::OkStatus();
}

void Recording::StepAndLog() {
  // Playback draws the shuffle again from the seed, so the moves are logged in seat order, which
  // compresses better and leaves no order to forge.
  if (match_.rules().shuffled) std::ranges::sort(last_tick_.moves, {}, &Move::seat);
  replay_.ticks.Append(last_tick_);
  match_.Step(last_tick_.removed, last_tick_.moves);
}

v1::StoredTick Recording::StoredTick() const {
  v1::StoredTick stored;
  stored.set_tick(match_.tick().value() - 1);
  for (const SeatNumber seat : last_tick_.removed) stored.add_removed_seats(seat.value());
  for (const SeatNumber seat : match_.events().order) {
    stored.add_seats(seat.value());
    stored.add_chains(match_.fighter(seat).last_chain.ToText());
  }
  for (const RefusalCounts& counts : last_tick_.refusals) *stored.add_refusals() = ToProto(counts);
  return stored;
}

void Recording::FillFrame(v1::Frame& frame) const {
  darkforest::FillFrame(match_, last_tick_, frame);
}

}  // namespace darkforest
