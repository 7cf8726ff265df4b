#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "darkforest/v1/game.pb.h"
#include "darkforest/v1/replay.pb.h"
#include "services/match/engine/match.h"
#include "services/match/replay/replay.h"
#include "services/match/replay/tick_log.h"

namespace darkforest {

// A match that is recorded as it is played. A host calls Redo for each tick that is already
// stored, and Play for each new one.
class Recording {
 public:
  // `header` has all but the result. Refuses bad settings, seats or a bad seed.
  static absl::StatusOr<Recording> Start(v1::ReplayHeader header);

  // Plays the next tick of a match that is not over. Its moves are in order of arrival, and each
  // list names a seat at most once. Removals and moves of the dead are dropped.
  void Play(const TickInput& tick);

  // The last tick played, as it is to be stored. There must be one.
  v1::StoredTick StoredTick() const;

  // Plays a tick that was stored. Refuses one that is not the next, breaks the rules or has the
  // wrong shuffle with `invalid_tick`, after which the recording is of no further use.
  absl::Status Redo(const v1::StoredTick& stored);

  const Match& match() const { return match_; }
  // The ticks so far. A Playback of them gives a seat's earlier views.
  const Replay& replay() const { return replay_; }
  // Replaces `frame` with the board as it stands, and the last tick's refusals.
  void FillFrame(v1::Frame& frame) const;

 private:
  Recording(Replay replay, Match match) : replay_(std::move(replay)), match_(std::move(match)) {}

  void StepAndLog();

  Replay replay_;
  Match match_;
  TickInput last_tick_;
};

}  // namespace darkforest
