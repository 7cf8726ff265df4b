#pragma once

#include <string>

#include "services/match/engine/messages.h"
#include "services/match/replay/recording.h"

namespace darkforest {

// The file of a recorded match, with its result so far.
inline std::string ReplayFileOf(const Recording& recording) {
  Replay replay = recording.replay();
  *replay.header.mutable_result() = ResultOf(recording.match());
  return EncodeReplay(replay);
}

}  // namespace darkforest
