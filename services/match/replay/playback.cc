#include "services/match/replay/playback.h"

#include <string>
#include <utility>

#include "common/base/status.h"
#include "google/protobuf/util/message_differencer.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/tick_input.h"

namespace darkforest {
namespace {

template <typename... Pieces>
absl::Status WrongResult(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kDataLoss, "wrong_result", sentence...);
}

std::string Summary(const v1::SeatResult& seat) {
  const v1::Death& death = seat.death();
  std::string text = absl::StrCat("score ", seat.score(), ", kills ", seat.kills());
  if (!seat.has_death()) return text + ", alive";
  absl::StrAppend(&text, ", dead in tick ", death.tick(), " (", NameOf(death.cause()));
  if (death.has_killer_seat()) absl::StrAppend(&text, " by seat ", death.killer_seat());
  return text + ")";
}

absl::Status CompareResults(const v1::MatchResult& recorded, const v1::MatchResult& played) {
  if (recorded.ticks() != played.ticks() || recorded.seats_size() != played.seats_size()) {
    return WrongResult("the result is for ", recorded.seats_size(), " seats and ", recorded.ticks(),
                       " ticks, but the match has ", played.seats_size(), " and ", played.ticks());
  }
  for (int seat = 0; seat < played.seats_size(); ++seat) {
    if (!google::protobuf::util::MessageDifferencer::Equals(recorded.seats(seat),
                                                            played.seats(seat))) {
      return WrongResult("seat ", seat, " is recorded with ", Summary(recorded.seats(seat)),
                         ", but playing the match gives ", Summary(played.seats(seat)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Playback> Playback::Start(const Replay& replay) {
  v1::ReplayHeader header = replay.header;
  DF_ASSIGN_OR_RETURN(Match match, OpenMatch(header));
  return Playback(replay, std::move(match));
}

absl::Status Playback::Advance() {
  if (!replay_->ticks.Read(cursor_, last_tick_)) {
    return InvalidReplay("tick ", match_.tick().value(), " is missing or malformed");
  }
  if (const std::string fault = FaultOf(last_tick_, match_); !fault.empty()) {
    return InvalidReplay("tick ", match_.tick().value(), ": ", fault);
  }
  match_.Step(last_tick_.removed, last_tick_.moves);
  return absl::OkStatus();
}

absl::Status Playback::Finish() {
  while (!AtEnd()) DF_RETURN_IF_ERROR(Advance());
  if (!match_.over()) {
    return InvalidReplay("it stops after ", match_.tick().value(),
                         " ticks, before the match is over");
  }
  return CompareResults(replay_->header.result(), ResultOf(match_));
}

void Playback::FillFrame(v1::Frame& frame) const {
  darkforest::FillFrame(match_, last_tick_, frame);
}

absl::Status VerifyReplay(const Replay& replay) {
  DF_ASSIGN_OR_RETURN(Playback playback, Playback::Start(replay));
  return playback.Finish();
}

}  // namespace darkforest
