#include "services/match/host/live_match.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/frozen.h"
#include "services/match/engine/messages.h"

namespace darkforest::host {

std::string NameOf(const v1::Lease& lease) {
  return absl::StrCat("season ", lease.season(), ", match ", lease.match());
}

absl::Status MatchMoved() {
  return Refusal(absl::StatusCode::kUnavailable, "match_moved",
                 "this match service no longer runs the match; call AwaitSeat to find it");
}

absl::Status RegistryAway() {
  return Refusal(absl::StatusCode::kUnavailable, "registry_away",
                 "this match service cannot reach the registry; call AwaitSeat again");
}

LiveMatch::LiveMatch(const Environment& environment, RunnerDesk& runners, LoadedMatch loaded,
                     std::function<void()> on_gathered)
    : environment_(environment),
      lease_(std::move(loaded.lease)),
      access_(std::move(loaded.access)),
      recording_(std::move(loaded.recording)),
      players_(environment, recording_, [this] { OnChange(); }),
      house_(environment.scheduler, replay(), std::move(loaded.house_bots), [this] { OnChange(); }),
      submitted_(environment, runners, recording_, std::move(loaded.submitted_bots),
                 [this] { OnChange(); }),
      audience_(environment.scheduler, recording_),
      on_gathered_(std::move(on_gathered)),
      wait_over_(environment.scheduler.NewAlarm([this] { OnWaitOver(); })) {
  const TickNumber tick = recording_.match().tick();
  players_.SetAccess(access_);
  submitted_.SetAccess(access_);
  house_.Prepare(tick);
  audience_.Show(tick);
  Gather(kWaitToJoin);
}

void LiveMatch::Join(const v1::Join& join, std::shared_ptr<Stream> stream) {
  players_.Join(join, std::move(stream));
}

void LiveMatch::OpenTick(Random& entropy, std::function<void()> on_answered) {
  phase_ = Phase::kOpen;
  on_answered_ = std::move(on_answered);
  players_.OpenTick(entropy);
  submitted_.OpenTick();
}

void LiveMatch::AwaitRunner(std::function<void()> on_answered) {
  phase_ = Phase::kAwaitingRunner;
  on_answered_ = std::move(on_answered);
  window_input_ = players_.CloseWindow();
  window_ended_at_ = environment_.scheduler.Now();
}

v1::TickWrite LiveMatch::CloseTick() {
  TickInput input =
      phase_ == Phase::kOpen ? players_.CloseWindow() : std::exchange(window_input_, {});
  phase_ = Phase::kStoring;
  players_.AppendRemovals(input);
  submitted_.CloseTick(input);
  // House bots move last, since they have no network delay and would otherwise always be first.
  house_.AppendMoves(input.moves);
  recording_.Play(input);
  v1::TickWrite write = Renewal();
  *write.mutable_tick() = recording_.StoredTick();
  if (recording_.match().over()) *write.mutable_result() = ResultOf(recording_.match());
  return write;
}

v1::TickWrite LiveMatch::Renewal() const {
  v1::TickWrite write;
  *write.mutable_lease() = lease_;
  write.set_access_revision(access_.revision());
  write.set_waits_for_runner(phase_ == Phase::kAwaitingRunner && submitted_.hand_backs() == 0 &&
                             environment_.scheduler.Now() - window_ended_at_ >= kLongWaitForRunner);
  return write;
}

void LiveMatch::Acknowledge(const v1::TickAck& ack, uint64_t call) {
  if (phase_ == Phase::kEnded) return;
  if (ack.outcome() == v1::WRITE_OUTCOME_VOIDED) {
    environment_.monitor.Note(absl::StrCat(NameOf(lease_), " was voided"));
    return End(Refusal(absl::StatusCode::kFailedPrecondition, "match_voided",
                       "the match was voided and scores nothing; call AwaitSeat for the next"));
  }
  if (ack.outcome() != v1::WRITE_OUTCOME_STORED) {
    environment_.monitor.Warn(absl::StrCat("lost the lease on ", NameOf(lease_)));
    return End(MatchMoved());
  }
  renewed_at_ = environment_.scheduler.Now();
  // The freeze began with the last tick, so no access tells the admin from the spectators.
  if (ack.frozen() && !access_.frozen()) audience_.Dismiss(ResultsAreFrozen());
  // Answers can come out of order, and an older one must not bring back a token that was reset.
  if (call < access_call_) return;
  access_call_ = call;
  if (!ack.has_access()) return;
  const v1::MatchAccess before = std::exchange(access_, ack.access());
  players_.SetAccess(access_);
  submitted_.SetAccess(access_);
  audience_.Revoke(access_);
  audience_.ShowNewNames(before, access_);
  OnChange();
}

void LiveMatch::TickStored() {
  if (phase_ != Phase::kStoring) return;
  stuck_ = false;
  players_.Announce();
  submitted_.Announce();
  if (recording_.match().over()) {
    audience_.ShowResult();
    return End(absl::OkStatus());
  }
  house_.Prepare(recording_.match().tick());
  audience_.Show(recording_.match().tick());
  phase_ = Phase::kBetweenTicks;
  if (std::exchange(players_sent_away_, false)) Gather(kWaitToJoin);
}

void LiveMatch::SendPlayersAway() {
  if (std::exchange(stuck_, true)) return;
  // The runner may need its memory for the same match on another host.
  submitted_.Withdraw();
  DismissUntilRegistryIsBack();
}

void LiveMatch::SendPlayersAwayIfUnrenewedSince(absl::Time time) {
  if (phase_ == Phase::kAwaitingRunner && std::max(renewed_at_, window_ended_at_) <= time) {
    DismissUntilRegistryIsBack();
  }
}

void LiveMatch::DismissUntilRegistryIsBack() {
  players_sent_away_ = true;
  players_.Dismiss(RegistryAway());
  audience_.Dismiss(RegistryAway());
}

void LiveMatch::End(const absl::Status& status) {
  phase_ = Phase::kEnded;
  wait_over_->Cancel();
  players_.Dismiss(status);
  submitted_.Withdraw();
  audience_.Dismiss(status);
}

bool LiveMatch::ClosesTickBy(absl::Time time) const {
  if (phase_ != Phase::kOpen) return phase_ == Phase::kStoring;
  return players_.closes_at() < time &&
         (submitted_.runner() != nullptr || submitted_.AllAnswered());
}

bool LiveMatch::Knows(const Bytes32& token_hash) const {
  return absl::c_linear_search(access_.seat_token_hashes(), AsView(token_hash)) ||
         absl::c_linear_search(access_.watcher_token_hashes(), AsView(token_hash));
}

void LiveMatch::Gather(absl::Duration patience) {
  phase_ = Phase::kGathering;
  players_.history().Pause();
  wait_over_->SetAt(environment_.scheduler.Now() + patience);
  OnChange();
}

bool LiveMatch::CaughtUp() {
  return house_.ready() && players_.history().AllDelivered() && (!AtStart() || players_.AllReady());
}

void LiveMatch::OnWaitOver() {
  if (phase_ == Phase::kCatchingUp) {
    phase_ = Phase::kBetweenTicks;
    return on_gathered_();
  }
  phase_ = Phase::kCatchingUp;
  players_.history().Resume();
  wait_over_->SetAt(environment_.scheduler.Now() + (AtStart() ? kWaitToSetUp : kWaitToCatchUp));
  OnChange();
}

void LiveMatch::OnChange() {
  if ((phase_ == Phase::kGathering && players_.AllConnected()) ||
      (phase_ == Phase::kCatchingUp && CaughtUp())) {
    wait_over_->SetAt(environment_.scheduler.Now());
  } else if ((phase_ == Phase::kOpen && settings().lockstep() && AllAnswered()) ||
             (phase_ == Phase::kAwaitingRunner && submitted_.AllAnswered())) {
    on_answered_();
  }
}

}  // namespace darkforest::host
