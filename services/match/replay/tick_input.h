#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/status.h"
#include "darkforest/v1/game.pb.h"
#include "darkforest/v1/replay.pb.h"
#include "services/match/engine/match.h"

// What recording a match and playing it back have in common.
namespace darkforest {

// The chains that one seat had refused in one tick, counted by kind.
struct RefusalCounts {
  SeatNumber seat;
  uint32_t late = 0;
  uint32_t invalid = 0;
  uint32_t not_first = 0;
};

// Everything that goes into one tick: a v1::StoredTick as plain values.
struct TickInput {
  std::vector<SeatNumber> removed;
  std::vector<Move> moves;
  std::vector<RefusalCounts> refusals;
};

// The match that `header` describes, before tick 0. Its settings become complete.
absl::StatusOr<Match> OpenMatch(v1::ReplayHeader& header);

// Why `tick`, which may be hostile, cannot be the next of `match`; empty if it can.
std::string FaultOf(const TickInput& tick, const Match& match);

// Replaces `frame` with the board as it stands, and the refusals of the tick that led to it.
void FillFrame(const Match& match, const TickInput& last_tick, v1::Frame& frame);

v1::Refusals ToProto(const RefusalCounts& counts);

template <typename... Pieces>
absl::Status InvalidReplay(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kDataLoss, "invalid_replay", sentence...);
}

}  // namespace darkforest
