#include "services/match/host/tick_writer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/match/replay/missed_ticks.h"
#include "services/match/replay/replay.h"

namespace darkforest::host {

TickWriter::TickWriter(const Environment& environment)
    : environment_(environment), send_shared_(environment.scheduler.NewAlarm([this] {
        Store(std::exchange(shared_, {}));
        last_shared_ = batches_made_;
      })) {}

void TickWriter::CloseAndStore(const LiveMatches& matches, std::function<void()> done) {
  Batch batch;
  for (const std::shared_ptr<LiveMatch>& match : matches) CloseInto(batch, match);
  if (batch.matches.empty()) return done();
  batch.done.push_back(std::move(done));
  Store(std::move(batch));
}

void TickWriter::CloseAndShareCall(const std::shared_ptr<LiveMatch>& match,
                                   std::function<void()> done) {
  if (!CloseInto(shared_, match)) return done();
  shared_.done.push_back(std::move(done));
  if (shared_.matches.size() == 1) shared_.closed_at = environment_.scheduler.Now();
  ScheduleShared();
}

bool TickWriter::CloseInto(Batch& batch, const std::shared_ptr<LiveMatch>& match) {
  const LiveMatch::Phase phase = match->phase();
  if (phase != LiveMatch::Phase::kOpen && phase != LiveMatch::Phase::kAwaitingRunner) return false;
  v1::TickWrite write = match->CloseTick();
  if (write.has_result()) {
    StoreLastTick(match, std::move(write));
    return false;
  }
  batch.matches.push_back(match);
  *batch.request.add_writes() = std::move(write);
  return true;
}

// Even a call that is ready waits for the rest of this turn, in which more matches may close.
void TickWriter::ScheduleShared() {
  if (shared_.matches.empty()) return;
  const absl::Duration wait =
      batches_.contains(last_shared_) ? kWaitForCallBefore : absl::ZeroDuration();
  send_shared_->SetAt(std::max(shared_.closed_at + wait, environment_.scheduler.Now()));
}

void TickWriter::Renew(const LiveMatches& matches, std::function<void(bool)> done) {
  v1::StoreTicksRequest request;
  for (const std::shared_ptr<LiveMatch>& match : matches) *request.add_writes() = match->Renewal();
  Call(matches, request,
       [done = std::move(done)](const absl::Status& status) { done(status.ok()); });
}

void TickWriter::StoreLastTick(const std::shared_ptr<LiveMatch>& match, v1::TickWrite write) {
  auto last = std::make_shared<v1::TickWrite>(std::move(write));
  environment_.scheduler.RunAside(
      [last, replay = match->replay()]() mutable {
        *replay.header.mutable_result() = last->result();
        last->set_replay(EncodeReplay(replay));
        for (const uint32_t missed : MissedTicks(replay)) last->add_missed_ticks(missed);
      },
      guard_.Wrap([this, last, weak = std::weak_ptr(match)] {
        const std::shared_ptr<LiveMatch> match = weak.lock();
        if (!match || match->phase() != LiveMatch::Phase::kStoring) return;
        Batch batch{.matches = {match}};
        *batch.request.add_writes() = std::move(*last);
        Store(std::move(batch));
      }));
}

void TickWriter::Store(Batch batch) {
  const uint64_t number = ++batches_made_;
  batch.closed_at = environment_.scheduler.Now();
  batch.retry = environment_.scheduler.NewAlarm([this, number] { Try(number); });
  batches_.emplace(number, std::move(batch));
  Try(number);
}

void TickWriter::Try(uint64_t number) {
  const Batch& batch = batches_.at(number);
  Call(batch.matches, batch.request, [this, number](const absl::Status& status) {
    status.ok() ? OnStored(number) : OnFailed(batches_.at(number), status);
  });
}

void TickWriter::OnStored(uint64_t number) {
  const Batch batch = std::move(batches_.extract(number).mapped());
  if (std::exchange(failing_, false)) environment_.monitor.Note("ticks are being stored again");
  environment_.monitor.TicksStored(batch.matches.size(),
                                   environment_.scheduler.Now() - batch.closed_at);
  for (const std::shared_ptr<LiveMatch>& match : batch.matches) match->TickStored();
  for (const std::function<void()>& done : batch.done) done();
  ScheduleShared();
}

void TickWriter::OnFailed(Batch& batch, const absl::Status& status) {
  if (!std::exchange(failing_, true)) {
    environment_.monitor.Warn(
        absl::StrCat("matches are paused until their ticks can be stored: ", status.message()));
  }
  const absl::Time now = environment_.scheduler.Now();
  if (now - batch.closed_at >= kSendAwayAfter) {
    for (const std::shared_ptr<LiveMatch>& match : batch.matches) match->SendPlayersAway();
  }
  batch.retry->SetAt(now + kRetryAfter);
}

void TickWriter::Call(const LiveMatches& matches, const v1::StoreTicksRequest& request,
                      std::function<void(const absl::Status&)> done) {
  auto answer = [matches = std::vector<std::weak_ptr<LiveMatch>>(matches.begin(), matches.end()),
                 call = ++calls_made_,
                 done = std::move(done)](const absl::StatusOr<v1::StoreTicksResponse>& response) {
    if (!response.ok()) return done(response.status());
    if (std::cmp_not_equal(response->acks_size(), matches.size())) {
      return done(absl::InternalError("the registry did not answer each write"));
    }
    for (size_t i = 0; i < matches.size(); ++i) {
      if (const auto match = matches[i].lock()) match->Acknowledge(response->acks(i), call);
    }
    done(absl::OkStatus());
  };
  environment_.registry.Call(request, guard_.Wrap(std::move(answer)));
}

}  // namespace darkforest::host
