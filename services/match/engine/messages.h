#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/game.pb.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/match.h"
#include "services/match/engine/view.h"

// The engine's values as the API's messages, and as words.
namespace darkforest {

inline v1::Direction ToProto(Direction way) { return static_cast<v1::Direction>(IndexOf(way) + 1); }
// `way` must be one of the four.
inline Direction DirectionOf(v1::Direction way) { return kDirections[way - v1::DIRECTION_UP]; }
v1::Death ToProto(const Death& death);
void FillPosition(Position cell, v1::Position& message);

// Sets all but `answer_within_ms`. A message that is used again keeps its memory.
void FillView(const View& view, v1::View& message);

// A view that borrows from `message`. Refuses one that no match could send with `invalid_view`.
absl::StatusOr<View> ReadView(const v1::View& message);

// Replaces `frame` with the board as it stands. It leaves out refusals, which a match never sees.
void FillFrame(const Match& match, v1::Frame& frame);

// The result, were the match to end now.
v1::MatchResult ResultOf(const Match& match);

// "up", "right", "down" or "left".
absl::string_view NameOf(Direction way);

// "attack", "mine", "water", "void", "foil" or "removed".
absl::string_view NameOf(v1::DeathCause cause);

}  // namespace darkforest
