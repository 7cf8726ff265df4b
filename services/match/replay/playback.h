#pragma once

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "darkforest/v1/game.pb.h"
#include "services/match/engine/match.h"
#include "services/match/replay/replay.h"
#include "services/match/replay/tick_log.h"

namespace darkforest {

// Plays a replay again, a tick at a time, for its views and frames:
//
//   DF_ASSIGN_OR_RETURN(Playback playback, Playback::Start(replay));
//   while (!playback.AtEnd()) {
//     ... playback.match().ViewOf(seat) ...
//     DF_RETURN_IF_ERROR(playback.Advance());
//   }
//
// A whole match of 30 seats takes a few milliseconds, so to go back, start again.
class Playback {
 public:
  // Stands before tick 0. `replay` must stay where it is for as long as the playback is used. It
  // may be that of a Recording that is still going on. Refuses with `invalid_replay`.
  static absl::StatusOr<Playback> Start(const Replay& replay);

  // Whether every recorded tick has been played.
  bool AtEnd() const { return replay_->ticks.AtEnd(cursor_); }

  // Plays the next tick. Refuses one that is missing or breaks the rules with `invalid_replay`,
  // after which the playback is of no further use.
  absl::Status Advance();

  // Plays the remaining ticks, and checks that the match is then over, with the recorded result.
  // Refuses with `invalid_replay` or `wrong_result`.
  absl::Status Finish();

  const Match& match() const { return match_; }
  // What went into the last tick played. The order that its chains ran in is in match().events().
  const TickInput& last_tick() const { return last_tick_; }
  // Replaces `frame` with the board as it stands, and the last tick's refusals.
  void FillFrame(v1::Frame& frame) const;

 private:
  Playback(const Replay& replay, Match match) : replay_(&replay), match_(std::move(match)) {}

  const Replay* replay_;
  TickLog::Cursor cursor_;
  Match match_;
  TickInput last_tick_;
};

// Draws the board from the seed, plays every tick and checks the result, as Playback::Finish does.
absl::Status VerifyReplay(const Replay& replay);

}  // namespace darkforest
