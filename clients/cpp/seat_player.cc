#include "clients/cpp/seat_player.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/wording/wording.h"
#include "darkforest/v1/events.pb.h"

namespace darkforest {
namespace {

// A turn to the present facing changes nothing, yet shows that the bot has not missed the tick.
const char* ChainThatDoesNothing(const v1::View& view) {
  switch (view.facing()) {
    case v1::DIRECTION_RIGHT:
      return "tr";
    case v1::DIRECTION_DOWN:
      return "td";
    case v1::DIRECTION_LEFT:
      return "tl";
    default:
      return "tu";
  }
}

}  // namespace

absl::Status SeatPlayer::Play(const v1::Assignment& seat, PlayStream& stream) {
  // After a restore, a new match can have the number of an old one.
  if (seat.match() != seat_.match() || seat.seed_hash() != seat_.seed_hash()) progress_ = {};
  seat_ = seat;
  done_ = false;

  v1::PlayRequest request;
  v1::Join& join = *request.mutable_join();
  join.set_season(seat.season());
  join.set_match(seat.match());
  join.set_resend_history(true);
  join.set_history_from_tick(progress_.next_tick);
  // A write that fails ends the reads too, and Finish says why.
  stream.Write(request);
  v1::PlayResponse message;
  while (stream.Read(message)) DF_RETURN_IF_ERROR(Handle(message, stream));
  absl::Status status = stream.Finish();
  if (ReasonOf(status) == "match_voided") {
    done_ = true;
    v1::MatchVoided voided;
    voided.set_match(seat_.match());
    options_.on_news(voided, absl::StrCat("match ", seat_.match(), ": voided, so nobody scores"));
  }
  return status;
}

absl::Status SeatPlayer::Handle(const v1::PlayResponse& message, PlayStream& stream) {
  const auto tell = [&](const auto&... words) {
    options_.on_news(message, absl::StrCat("match ", seat_.match(), ": ", words...));
  };
  switch (message.kind_case()) {
    case v1::PlayResponse::kSeated:
      tell(progress_.begun ? "back in the seat" : "seated", ", one of ", message.seated().seats());
      if (!progress_.begun) DF_RETURN_IF_ERROR(bot_.BeginMatch(message.seated()));
      progress_.begun = true;
      break;
    case v1::PlayResponse::kHistory:
      for (const v1::View& view : message.history().views()) {
        if (view.tick() < progress_.next_tick) continue;
        bot_.CatchUp(view);
        progress_.next_tick = view.tick() + 1;
      }
      break;
    case v1::PlayResponse::kView:
      return AnswerView(message.view(), stream);
    case v1::PlayResponse::kRefused:
      tell("the chain for tick ", message.refused().tick(),
           " was refused: ", Printable(message.refused().reason()));
      break;
    case v1::PlayResponse::kDied:
      done_ = true;
      bot_.EndMatch(0, message.died().cause());
      tell(DescribeDeath(message.died().cause(), message.died().killer()), " in tick ",
           message.died().tick());
      break;
    case v1::PlayResponse::kFinished:
      done_ = true;
      bot_.EndMatch(message.finished().score(), v1::DEATH_CAUSE_UNSPECIFIED);
      tell("survived with ", Counted(message.finished().score(), "point"), " and ",
           Counted(message.finished().kills(), "kill"));
      break;
    case v1::PlayResponse::KIND_NOT_SET:
      break;
  }
  return absl::OkStatus();
}

absl::Status SeatPlayer::AnswerView(const v1::View& view, PlayStream& stream) {
  if (view.tick() + 1 < progress_.next_tick) {
    progress_ = {};
    return Refusal(absl::StatusCode::kUnavailable, "match_rewound", "match ", seat_.match(),
                   " has gone back to tick ", view.tick(), ", so the bot starts it again");
  }
  v1::Chain& chain = *progress_.answer.mutable_chain();
  if (view.tick() >= progress_.next_tick) {
    chain.set_tick(view.tick());
    chain.set_text(bot_.Answer(view));
    if (chain.text().empty()) chain.set_text(ChainThatDoesNothing(view));
    progress_.next_tick = view.tick() + 1;
  }
  if (chain.tick() == view.tick()) stream.Write(progress_.answer);
  return absl::OkStatus();
}

}  // namespace darkforest
