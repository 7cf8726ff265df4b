#include "services/match/host/players.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "services/match/engine/messages.h"
#include "services/match/host/present_seats.h"

namespace darkforest::host {

v1::PlayResponse EndingOf(const Match& match, SeatNumber seat, const std::string& killer) {
  const Fighter& fighter = match.fighter(seat);
  v1::PlayResponse message;
  if (const std::optional<Death>& death = fighter.death) {
    v1::Died& died = *message.mutable_died();
    died.set_tick(death->tick.value());
    died.set_cause(death->cause);
    died.set_killer(killer);
    died.set_last_chain(fighter.last_chain.ToText());
  } else {
    v1::Finished& finished = *message.mutable_finished();
    finished.set_score(match.score(seat));
    finished.set_kills(fighter.kills);
    finished.set_last_chain(fighter.last_chain.ToText());
  }
  return message;
}

Players::Players(const Environment& environment, const Recording& live,
                 std::function<void()> on_change)
    : environment_(environment),
      live_(live),
      on_change_(std::move(on_change)),
      seats_(match().seats()),
      mailboxes_(match(), environment.scheduler.Now()),
      stored_until_(match().tick()),
      history_(environment.scheduler, live.replay(), stored_until_,
               [this] { OnHistoryProgress(); }) {
  for (const SeatNumber seat : match().all_seats()) sending_order_.push_back(seat);
}

// The streams' callbacks capture `this`, so the streams must end first.
Players::~Players() { Dismiss(absl::UnavailableError("the match service is stopping")); }

void Players::Join(const v1::Join& join, std::shared_ptr<Stream> stream) {
  const std::optional<Bytes32>& hash = stream->caller().token_hash;
  const auto found =
      hash ? std::ranges::find(seats_, AsString(*hash), &Seat::token_hash) : seats_.end();
  if (found == seats_.end()) {
    stream->Finish(Refusal(absl::StatusCode::kPermissionDenied, "not_seated",
                           "this token has no seat in match ", join.match(),
                           "; call AwaitSeat with a player's token"));
    return;
  }
  const SeatNumber seat(found - seats_.begin());
  if (live_.replay().header.seats(seat.value()).version() != 0) {
    stream->Finish(Refusal(absl::StatusCode::kPermissionDenied, "not_seated",
                           "your submitted bot plays your seat in match ", join.match(),
                           "; call AwaitSeat for a match that you may join"));
    return;
  }
  Disconnect(seat, Refusal(absl::StatusCode::kAborted, "replaced",
                           "a newer Play has your seat; run one bot for each token"));
  found->stream = std::move(stream);
  found->setting_up = join.wait_for_ready();

  v1::PlayResponse message;
  *message.mutable_seated()->mutable_settings() = live_.replay().header.settings();
  message.mutable_seated()->set_seats(match().seats());
  Send(seat, message);
  if (!HasPlayerAlive(seat)) return SendEnding(seat);

  if (join.resend_history())
    history_.Add(seat, found->stream, TickNumber(join.history_from_tick()));
  found->stream->OnMessage<v1::PlayRequest>(
      [this, seat](const v1::PlayRequest& request) { Receive(seat, request); });
  found->stream->Read();
  SendViewIfOpen(seat);
  on_change_();
}

void Players::SetAccess(const v1::MatchAccess& access) {
  for (const SeatNumber seat : match().all_seats()) {
    seats_[seat].name = PresentSeats(live_.replay(), access).Get(seat.value()).name();
    seats_[seat].removed = absl::c_linear_search(access.removed_seats(), seat.value());
    const std::string hash = std::cmp_less(seat.value(), access.seat_token_hashes_size())
                                 ? access.seat_token_hashes(seat.value())
                                 : "";
    if (hash == seats_[seat].token_hash) continue;
    seats_[seat].token_hash = hash;
    mailboxes_.Withdraw(seat);
    Disconnect(seat, Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                             "this token was reset; ask the organiser for the new one"));
  }
}

void Players::OpenTick(Random& entropy) {
  mailboxes_.Open();
  entropy.Shuffle(sending_order_);
  const absl::Duration window = absl::Milliseconds(live_.replay().header.settings().tick_ms());
  for (const SeatNumber seat : sending_order_) {
    if (seats_[seat].connected()) SendView(seat, window);
  }
}

TickInput Players::CloseWindow() {
  for (const SeatNumber seat : match().all_seats()) {
    const bool held_back = mailboxes_.refused(seat) >= limits::kRefusalsPerTick;
    if (held_back && seats_[seat].connected()) seats_[seat].stream->Read();
  }
  TickInput input = mailboxes_.Close(environment_.scheduler.Now());
  environment_.monitor.ChainsAccepted(input.moves.size());
  return input;
}

void Players::AppendRemovals(TickInput& input) const {
  for (const SeatNumber seat : match().all_seats()) {
    if (seats_[seat].removed) input.removed.push_back(seat);
  }
}

void Players::Announce() {
  stored_until_ = match().tick();
  history_.SetStoredUntil(stored_until_);
  for (const SeatNumber seat : match().all_seats()) {
    if (seats_[seat].stream && (match().over() || !match().alive(seat))) SendEnding(seat);
  }
}

void Players::Dismiss(const absl::Status& status) {
  for (const SeatNumber seat : match().all_seats()) Disconnect(seat, status);
}

Players::Count Players::count() const {
  Count count;
  for (const SeatNumber seat : match().all_seats()) {
    if (!HasPlayerAlive(seat)) continue;
    ++count.seats;
    if (seats_[seat].connected()) ++count.connected;
  }
  return count;
}

bool Players::AllConnected() const {
  return std::ranges::all_of(sending_order_, [this](SeatNumber seat) {
    return seats_[seat].connected() || seats_[seat].removed || !HasPlayerAlive(seat);
  });
}

bool Players::AllReady() const {
  return std::ranges::none_of(seats_, [](const Seat& seat) {
    return seat.setting_up && seat.connected() && !seat.removed;
  });
}

bool Players::AllAnswered() const {
  return std::ranges::all_of(sending_order_, [this](SeatNumber seat) {
    return mailboxes_.answered(seat) || seats_[seat].removed || !HasPlayerAlive(seat);
  });
}

// A submitted bot's seat has none. A death in a tick that is not yet stored does not count.
bool Players::HasPlayerAlive(SeatNumber seat) const {
  const std::optional<Death>& death = match().fighter(seat).death;
  const v1::Seat& occupant = live_.replay().header.seats(seat.value());
  return occupant.player() != 0 && occupant.version() == 0 &&
         (!death || death->tick >= stored_until_);
}

void Players::Receive(SeatNumber seat, const v1::PlayRequest& request) {
  if (request.has_ready() && std::exchange(seats_[seat].setting_up, false)) {
    seats_[seat].stream->Read();
    return on_change_();
  }
  std::optional<v1::Verdict> verdict =
      mailboxes_.Deliver(seat, request, environment_.scheduler.Now());
  // A flood is left in the socket, where flow control holds its sender back.
  const bool flooding = mailboxes_.refused(seat) >= limits::kRefusalsPerTick;
  if (!flooding) seats_[seat].stream->Read();
  if (!verdict) return on_change_();

  environment_.monitor.ChainRefused(verdict->kind());
  if (flooding) {
    absl::StrAppend(verdict->mutable_reason(), "; after ", limits::kRefusalsPerTick,
                    " refusals in one tick, your next chain waits until it closes");
  }
  v1::PlayResponse message;
  *message.mutable_refused() = *std::move(verdict);
  Send(seat, message);
}

void Players::OnHistoryProgress() {
  for (const SeatNumber seat : match().all_seats()) {
    if (history_.IsReader(seat)) SendViewIfOpen(seat);
  }
  on_change_();
}

void Players::SendViewIfOpen(SeatNumber seat) {
  if (!mailboxes_.open()) return;
  SendView(seat, std::max(closes_at_ - environment_.scheduler.Now(), absl::ZeroDuration()));
}

void Players::SendView(SeatNumber seat, absl::Duration answer_within) {
  if (history_.Owes(seat)) return;
  history_.Remove(seat);
  FillView(match().ViewOf(seat), *view_.mutable_view());
  view_.mutable_view()->set_answer_within_ms(absl::ToInt64Milliseconds(answer_within));
  Send(seat, view_);
}

void Players::SendEnding(SeatNumber seat) {
  const std::optional<SeatNumber> killer = match().fighter(seat).death.value_or(Death()).killer;
  seats_[seat].stream->Write(EndingOf(match(), seat, killer ? seats_[*killer].name : ""));
  Disconnect(seat, absl::OkStatus());
}

void Players::Send(SeatNumber seat, const v1::PlayResponse& message) {
  Stream& stream = *seats_[seat].stream;
  if (stream.unsent() < limits::kUnreadPlayMessages) return stream.Write(message);
  stream.Finish(Refusal(absl::StatusCode::kResourceExhausted, "slow_reader", "you left ",
                        limits::kUnreadPlayMessages, " messages unread; join again and read them"));
}

void Players::Disconnect(SeatNumber seat, const absl::Status& status) {
  if (const auto stream = std::exchange(seats_[seat].stream, nullptr)) stream->Finish(status);
  history_.Remove(seat);
}

}  // namespace darkforest::host
