#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/replay.pb.h"
#include "services/match/engine/match.h"
#include "services/match/replay/replay.h"

// A match spelt out in full, as a v1::Transcript, for tools that have no engine.
namespace darkforest {

// The board before tick 0.
v1::Transcript TranscribeStart(const Match& match);

// The number and views of the tick about to be played.
v1::Transcript::Tick TranscribeViews(const Match& match);

// Adds the actions and deaths of the tick just played.
void TranscribeEvents(const Match& match, v1::Transcript::Tick& tick);

// The final board and the results.
v1::Transcript TranscribeEnd(const Match& match);

enum class TranscriptExtent { kPlay, kWithSettingsAndSeats };

// Writes the whole transcript as JSON, some whole lines at a time, since it is hundreds of times
// the size of its replay. A replay that does not verify is refused before anything is written.
absl::Status WriteTranscript(const Replay& replay, TranscriptExtent extent,
                             absl::FunctionRef<void(absl::string_view)> write);

}  // namespace darkforest
