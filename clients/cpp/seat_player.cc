#include "clients/cpp/seat_player.h"

#include "clients/text/wording.h"
#include "common/core/status.h"
#include "common/core/text.h"
#include "darkforest/v1/events.pb.h"

namespace darkforest {

SeatPlayer::SeatPlayer(Bot& bot, const BotOptions& options, const v1::Assignment& seat)
    : bot_(bot), options_(options) {
  join_.mutable_join()->set_season(seat.season());
  join_.mutable_join()->set_match(seat.match());
  join_.mutable_join()->set_resend_history(true);
}

absl::Status SeatPlayer::Play(PlayStream& stream) {
  // A write that fails ends the reads too, and Finish says why.
  stream.Write(join_);
  v1::PlayResponse message;
  while (stream.Read(message)) DF_RETURN_IF_ERROR(Handle(message, stream));
  absl::Status status = stream.Finish();
  if (ReasonOf(status) == "match_voided") {
    done_ = true;
    v1::MatchVoided voided;
    voided.set_match(match());
    options_.on_news(voided, absl::StrCat("match ", match(), ": voided, so nobody scores"));
  }
  return status;
}

absl::Status SeatPlayer::Handle(const v1::PlayResponse& message, PlayStream& stream) {
  const auto tell = [&](const auto&... words) {
    options_.on_news(message, absl::StrCat("match ", match(), ": ", words...));
  };
  switch (message.kind_case()) {
    case v1::PlayResponse::kSeated:
      tell(begun_ ? "back in the seat" : "seated", ", one of ", message.seated().seats());
      if (!begun_) DF_RETURN_IF_ERROR(bot_.BeginMatch(message.seated()));
      begun_ = true;
      break;
    case v1::PlayResponse::kHistory:
      for (const v1::View& view : message.history().views()) {
        if (view.tick() < next_tick_) continue;
        bot_.CatchUp(view);
        next_tick_ = view.tick() + 1;
      }
      break;
    case v1::PlayResponse::kView:
      AnswerView(message.view(), stream);
      break;
    case v1::PlayResponse::kRefused:
      tell("the chain for tick ", message.refused().tick(),
           " was refused: ", Printable(message.refused().reason()));
      break;
    case v1::PlayResponse::kDied:
      done_ = true;
      tell(DescribeDeath(message.died().cause(), message.died().killer()), " in tick ",
           message.died().tick());
      break;
    case v1::PlayResponse::kFinished:
      done_ = true;
      tell("survived with ", Counted(message.finished().score(), "point"), " and ",
           Counted(message.finished().kills(), "kill"));
      break;
    case v1::PlayResponse::KIND_NOT_SET:
      break;
  }
  return absl::OkStatus();
}

void SeatPlayer::AnswerView(const v1::View& view, PlayStream& stream) {
  v1::Chain& chain = *answer_.mutable_chain();
  if (view.tick() >= next_tick_) {
    chain.set_tick(view.tick());
    chain.set_text(bot_.Answer(view));
    next_tick_ = view.tick() + 1;
  }
  if (chain.tick() == view.tick() && !chain.text().empty()) stream.Write(answer_);
}

}  // namespace darkforest
