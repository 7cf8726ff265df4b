#include "tools/load/swarm_bot.h"

#include <utility>

#include "clients/cpp/check_in.h"
#include "common/base/status.h"
#include "tools/load/policy.h"

namespace darkforest::load {

SwarmBot::SwarmBot(Run& run, std::shared_ptr<grpc::Channel> registry, absl::Duration start_after)
    : run_(run),
      registration_(run.NewRegistration()),
      registry_{run.loop, std::move(registry)},
      host_{run.loop, nullptr, registration_.token()} {
  register_.SetAfter(start_after);
}

void SwarmBot::RetryAfter(const absl::Status& status, Timer& timer) {
  const absl::string_view reason = ReasonOf(status);
  if (reason == "ended" || reason == "not_active" || reason == "no_matches") return;
  if (run_.tally.ShouldRetry(status)) timer.SetAfter(run_.RetryPause());
}

void SwarmBot::Register() {
  Ask<v1::RegisterResponse>(registry_, registration_, [this](const auto& reply) {
    if (!reply.ok()) return RetryAfter(reply.status(), register_);
    ++run_.tally.registered;
    registry_.token = registration_.token();
    CheckInWhenDue();
    AwaitSeat();
  });
}

void SwarmBot::CheckInWhenDue() {
  const auto on_roll = [this](const absl::StatusOr<v1::CheckInResponse>& reply) {
    if (reply.ok()) {
      ++run_.tally.check_ins;
    } else if (ReasonOf(reply.status()) == "wrong_nonce") {
      run_.tally.CountRetry(reply.status());
    } else {
      return RetryAfter(reply.status(), check_in_);
    }
    CheckInWhenDue();
  };
  const auto on_player = [this, on_roll](const absl::StatusOr<v1::GetPlayerResponse>& reply) {
    if (!reply.ok()) return RetryAfter(reply.status(), check_in_);
    const Situation now{run_.season, reply->player(), absl::FromUnixMillis(reply->now_ms())};
    if (!now.MustCheckIn()) return;
    if (now.UntilCheckIn() > absl::ZeroDuration()) return check_in_.SetAfter(now.UntilCheckIn());
    Ask<v1::CheckInResponse>(registry_, run_.NewCheckIn(now.player.nonce()), on_roll);
  };
  Ask<v1::GetPlayerResponse>(registry_, v1::GetPlayerRequest(), on_player);
}

void SwarmBot::AwaitSeat() {
  v1::AwaitSeatRequest request;
  // Only this call skips it, since after a failure the number may be that of a new match.
  request.set_after_match(std::exchange(ended_match_, 0));
  const auto on_end = [this](const absl::Status& status) {
    status.ok() ? Join(seat_news_.seat()) : RetryAfter(status, await_seat_);
  };
  LoopCall::Open(registry_, LoopCall::Kind::kStream, request, {&seat_news_, [] {}, on_end});
}

void SwarmBot::Join(const v1::Assignment& seat) {
  if (!host_.channel || seat.address() != seat_.address()) {
    const auto host = OpenChannel(seat.address(), {.own_connection = true});
    if (!host.ok()) return run_.tally.Fail(host.status());
    host_.channel = *host;
  }
  // After a restore, a new match can have the number of an old one.
  if (seat.match() != seat_.match() || seat.seed_hash() != seat_.seed_hash()) progress_ = {};
  seat_ = seat;
  v1::PlayRequest request;
  request.mutable_join()->set_season(seat.season());
  request.mutable_join()->set_match(seat.match());
  request.mutable_join()->set_resend_history(true);
  request.mutable_join()->set_history_from_tick(progress_.next_tick);
  play_ = LoopCall::Open(host_, LoopCall::Kind::kStream, request,
                         {&play_news_, [this] { OnPlayMessage(); },
                          [this](const absl::Status& status) { OnPlayEnded(status); }});
}

void SwarmBot::OnPlayMessage() {
  Tally& tally = run_.tally;
  const auto end_match = [&](uint32_t& count, const std::string& last_chain) {
    ended_match_ = seat_.match();
    if (std::exchange(progress_.ended, true)) return;
    ++count;
    tally.chains_accepted += !last_chain.empty();
  };
  switch (play_news_.kind_case()) {
    case v1::PlayResponse::kSeated:
      seated_ = true;
      ++tally.playing;
      ++(std::exchange(progress_.joined, true) ? tally.reconnections : tally.seats_taken);
      break;
    case v1::PlayResponse::kView:
      return Answer(play_news_.view());
    case v1::PlayResponse::kRefused:
      tally.chains_late += play_news_.refused().kind() == v1::VERDICT_KIND_LATE;
      if (play_news_.refused().kind() != v1::VERDICT_KIND_INVALID) break;
      return tally.Fail(Refusal(absl::StatusCode::kInvalidArgument, "invalid_chain",
                                play_news_.refused().reason()));
    case v1::PlayResponse::kDied:
      return end_match(tally.deaths, play_news_.died().last_chain());
    case v1::PlayResponse::kFinished:
      return end_match(tally.survivals, play_news_.finished().last_chain());
    case v1::PlayResponse::kHistory:
      for (const v1::View& view : play_news_.history().views()) CountMissedBefore(view.tick() + 1);
      break;
    case v1::PlayResponse::KIND_NOT_SET:
      break;
  }
}

void SwarmBot::CountMissedBefore(uint32_t tick) {
  if (tick <= progress_.next_tick) return;
  run_.tally.views_missed += tick - std::exchange(progress_.next_tick, tick);
}

void SwarmBot::Answer(const v1::View& view) {
  Tally& tally = run_.tally;
  CountMissedBefore(view.tick());
  if (view.tick() == progress_.next_tick) {
    ++tally.views;
    tally.chains_accepted += !view.last_chain().empty();
  } else if (view.tick() + 1 < progress_.next_tick) {
    tally.Fail(Refusal(absl::StatusCode::kDataLoss, "tick_went_back", "match ", seat_.match(),
                       " sent tick ", view.tick(), " after tick ", progress_.next_tick - 1));
  }
  progress_.next_tick = view.tick() + 1;
  v1::Chain& chain = *answer_.mutable_chain();
  chain.set_tick(view.tick());
  chain.clear_text();
  AppendCheapChain(view.center(), run_.random, *chain.mutable_text());
  play_->Write(answer_);
}

void SwarmBot::OnPlayEnded(const absl::Status& status) {
  play_ = nullptr;
  run_.tally.playing -= std::exchange(seated_, false);
  if (ended_match_ != 0) return AwaitSeat();
  // Only the registry knows whether the seat is still there, whatever its host said.
  run_.tally.CountRetry(status);
  await_seat_.SetAfter(run_.RetryPause());
}

}  // namespace darkforest::load
