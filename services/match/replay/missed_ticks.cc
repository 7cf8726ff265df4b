#include "services/match/replay/missed_ticks.h"

namespace darkforest {

std::vector<uint32_t> MissedTicks(const Replay& replay) {
  const v1::MatchResult& result = replay.header.result();
  std::vector<uint32_t> missed;
  missed.reserve(result.seats_size());
  for (const v1::SeatResult& seat : result.seats()) {
    missed.push_back(seat.has_death() ? seat.death().tick() + 1 : result.ticks());
  }
  // Only the living have moves, so this needs no engine.
  TickInput tick;
  for (TickLog::Cursor cursor; !replay.ticks.AtEnd(cursor) && replay.ticks.Read(cursor, tick);) {
    for (const Move& move : tick.moves) --missed[move.seat.value()];
  }
  return missed;
}

}  // namespace darkforest
