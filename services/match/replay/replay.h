#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/replay.pb.h"
#include "services/match/replay/notes.h"
#include "services/match/replay/tick_log.h"

// The replay file. docs/replays.md gives the format.
namespace darkforest {

// Far above the largest file that a match within the limits can make.
inline constexpr size_t kMostReplayBytes = size_t{128} << 20;

// All that is needed to play a match again.
struct Replay {
  v1::ReplayHeader header;
  TickLog ticks;
  // Only a simulated match has any.
  Notes notes;
};

std::string EncodeReplay(const Replay& replay);

// Reads a file, which may be hostile. Refuses with `not_a_replay`, `replay_too_new`, `replay_cut`,
// `replay_altered`, `replay_too_large` or `invalid_replay`. Whether its ticks keep the rules and
// lead to its result is for Playback to find.
absl::StatusOr<Replay> DecodeReplay(absl::string_view file);

}  // namespace darkforest
