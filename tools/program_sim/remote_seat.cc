#include "tools/program_sim/remote_seat.h"

#include <algorithm>
#include <utility>

#include "common/base/status.h"
#include "services/match/host/live_match.h"

namespace darkforest {
namespace {

// A program may do nothing by saying nothing, so a tick has to close by itself. A shorter window
// would let a busy machine change the results.
constexpr absl::Duration kShortestWindow = absl::Seconds(1);
constexpr int kViewsInHistoryMessage = 100;
// The mailboxes are this program's alone, so any one of them will do.
constexpr SeatNumber kOwnMailbox(0);

absl::Status SimulationEnded() {
  return Refusal(absl::StatusCode::kFailedPrecondition, "ended", "the simulation is over");
}

}  // namespace

RemoteSeat::RemoteSeat(EventLoop& loop, Done done)
    : done_(std::move(done)), window_over_(loop, [this] { CloseTick(); }) {}

void RemoteSeat::AwaitSeat(std::shared_ptr<Stream> stream) {
  if (dismissed_) return stream->Finish(SimulationEnded());
  if (!mailboxes_) {
    v1::AwaitSeatResponse news;
    news.mutable_waiting()->set_reason("the next match");
    stream->Write(news);
  }
  awaiting_.push_back(std::move(stream));
  if (mailboxes_) OfferSeat();
  if (std::exchange(confirming_, false)) done_({});
}

void RemoteSeat::OfferSeat() {
  v1::AwaitSeatResponse news;
  *news.mutable_seat() = assignment_;
  for (const std::shared_ptr<Stream>& stream : std::exchange(awaiting_, {})) {
    stream->Write(news);
    stream->Finish(absl::OkStatus());
    asked_for_seat_ = true;
  }
}

void RemoteSeat::Play(const v1::Join& join, std::shared_ptr<Stream> stream) {
  if (!mailboxes_ || join.match() != assignment_.match()) return stream->Finish(host::MatchMoved());
  Disconnect(Refusal(absl::StatusCode::kAborted, "replaced",
                     "a newer Play has your seat; run one bot for each token"));
  playing_ = std::move(stream);
  playing_->Write(seated_);
  if (join.resend_history()) SendHistory(join.history_from_tick());
  setting_up_ = join.wait_for_ready();
  playing_->OnMessage<v1::PlayRequest>(
      [this](const v1::PlayRequest& request) { Receive(request); });
  playing_->Read();
  SendViewIfDue();
}

void RemoteSeat::SendHistory(uint32_t from_tick) {
  const size_t closed = views_.size() - (mailboxes_->open() ? 1 : 0);
  v1::PlayResponse message;
  for (size_t tick = from_tick; tick < closed; ++tick) {
    v1::History& history = *message.mutable_history();
    v1::View& view = *history.add_views() = views_[tick];
    view.clear_answer_within_ms();
    if (history.views_size() < kViewsInHistoryMessage && tick + 1 < closed) continue;
    playing_->Write(message);
    message.Clear();
  }
}

void RemoteSeat::Begin(v1::Assignment assignment, v1::Seated seated, host::Mailboxes mailboxes) {
  assignment_ = std::move(assignment);
  *seated_.mutable_seated() = std::move(seated);
  mailboxes_ = std::move(mailboxes);
  views_.clear();
  asked_for_seat_ = false;
  OfferSeat();
}

void RemoteSeat::Ask(v1::View view) {
  views_.push_back(std::move(view));
  mailboxes_->Open();
  SendViewIfDue();
}

void RemoteSeat::SendViewIfDue() {
  if (!mailboxes_->open() || Lacking() != nullptr) return;
  v1::PlayResponse message;
  *message.mutable_view() = views_.back();
  shown_ = EventLoop::Now();
  playing_->Write(message);
  window_over_.SetAfter(
      std::max(absl::Milliseconds(views_.back().answer_within_ms()), kShortestWindow));
}

void RemoteSeat::Receive(const v1::PlayRequest& request) {
  playing_->Read();
  if (request.has_ready() && std::exchange(setting_up_, false)) {
    if (views_.size() == 1) SendViewIfDue();
    return;
  }
  const absl::Time now = EventLoop::Now();
  std::optional<v1::Verdict> verdict = mailboxes_->Deliver(kOwnMailbox, request, now);
  const bool answers = shown_ && request.chain().tick() == views_.back().tick();
  if (answers && !turn_.thought) turn_.thought = now - *shown_;
  if (!verdict) return CloseTick();

  if (turn_.refusal.empty()) {
    turn_.refusal = DescribeRefusal(request.chain().text(), verdict->reason());
  }
  v1::PlayResponse message;
  *message.mutable_refused() = *std::move(verdict);
  playing_->Write(message);
  if (answers && !corrects_mistakes_) CloseTick();
}

void RemoteSeat::CloseTick() {
  window_over_.Cancel();
  shown_.reset();
  const TickInput input = mailboxes_->Close(EventLoop::Now());
  if (!input.moves.empty()) turn_.chain = input.moves.front().chain;
  if (!input.refusals.empty()) turn_.refusals = input.refusals.front();
  if (input.moves.empty() && turn_.thought) corrects_mistakes_ = false;
  done_(std::exchange(turn_, {}));
}

void RemoteSeat::End(const v1::PlayResponse& ending, bool confirm) {
  if (playing_) playing_->Write(ending);
  Disconnect(absl::OkStatus());
  mailboxes_.reset();
  turn_ = {};
  confirming_ = confirm;
}

void RemoteSeat::Dismiss() {
  dismissed_ = true;
  window_over_.Cancel();
  mailboxes_.reset();
  Disconnect(
      Refusal(absl::StatusCode::kFailedPrecondition, "match_voided", "the simulation is over"));
  for (const std::shared_ptr<Stream>& stream : std::exchange(awaiting_, {})) {
    stream->Finish(SimulationEnded());
  }
}

const char* RemoteSeat::Lacking() const {
  if (!mailboxes_) return nullptr;
  if (!asked_for_seat_ && !playing_) return "ask for a seat";
  if (!playing_ || !playing_->open()) return "take its seat";
  return setting_up_ && views_.size() <= 1 ? "finish setting up" : nullptr;
}

void RemoteSeat::Disconnect(const absl::Status& status) {
  if (const std::shared_ptr<Stream> stream = std::exchange(playing_, nullptr)) {
    stream->Finish(status);
  }
}

}  // namespace darkforest
