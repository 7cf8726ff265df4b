#include "services/match/host/runner_link.h"

#include <algorithm>
#include <string>
#include <utility>

#include "common/base/status.h"

namespace darkforest::host {
namespace {

// One message is on its way and one is ready to follow it.
constexpr size_t kMostUnsentToRunner = 2;
// A part's tag and length, or an offer's number.
constexpr size_t kBytesAroundPart = 10;

}  // namespace

RunnerLink::RunnerLink(Scheduler& scheduler, std::shared_ptr<Stream> stream, Callbacks callbacks)
    : scheduler_(scheduler),
      stream_(std::move(stream)),
      callbacks_(std::move(callbacks)),
      flush_(scheduler.NewAlarm([this] { Flush(); })),
      lease_over_(scheduler.NewAlarm([this] {
        End(Refusal(absl::StatusCode::kUnavailable, "lease_lost", "this runner sent nothing for ",
                    limits::kRunnerLeaseSeconds,
                    " s, so its matches are offered again; call RunMatches again"));
      })) {
  stream_->OnMessage<v1::RunMatchesRequest>(
      [this](const v1::RunMatchesRequest& request) { Receive(request); });
  stream_->OnDrained([this] {
    if (std::exchange(blocked_since_, absl::InfiniteFuture()) != absl::InfiniteFuture()) Flush();
  });
  stream_->OnReadsDone([this] { End(absl::OkStatus()); });
  stream_->OnClosed([this] { End(absl::CancelledError()); });
  stream_->Read();
  lease_over_->SetAt(scheduler_.Now() + kRunnerLease);
}

// The stream's callbacks capture `this`, so the stream must end first.
RunnerLink::~RunnerLink() {
  stream_->Finish(absl::UnavailableError("the match service is stopping"));
}

void RunnerLink::SendWithdrawn(uint64_t offer) {
  if (ended_) return;
  next_.add_withdrawn(offer);
  Added(0);
}

void RunnerLink::FlushSoon() {
  if (!ended_ && !std::exchange(flush_due_, true)) flush_->SetAt(scheduler_.Now());
}

void RunnerLink::End(const absl::Status& status) {
  if (std::exchange(ended_, true)) return;
  stream_->Finish(status);
  flush_->Cancel();
  lease_over_->Cancel();
  callbacks_.on_end(*this);
}

void RunnerLink::Receive(const v1::RunMatchesRequest& request) {
  const absl::Time now = scheduler_.Now();
  if (now - kRunnerMayNotRead >= blocked_since_) {
    return End(Refusal(absl::StatusCode::kResourceExhausted, "slow_reader",
                       "this runner has read nothing for ", absl::ToInt64Seconds(kRunnerMayNotRead),
                       " s, so its matches are offered again; call RunMatches again"));
  }
  lease_over_->SetAt(now + kRunnerLease);
  stream_->Read();
  callbacks_.on_message(*this, request);
}

void RunnerLink::Added(size_t bytes) {
  FlushSoon();
  next_bytes_ += bytes + kBytesAroundPart;
  if (next_bytes_ < kRunnerMessageBytes) return;
  full_.push_back(std::make_shared<const std::string>(next_.SerializeAsString()));
  next_.Clear();
  next_bytes_ = 0;
}

void RunnerLink::Flush() {
  flush_due_ = false;
  while (!full_.empty() || next_bytes_ > 0) {
    if (stream_->unsent() >= kMostUnsentToRunner) {
      blocked_since_ = std::min(blocked_since_, scheduler_.Now());
      return;
    }
    blocked_since_ = absl::InfiniteFuture();
    if (full_.empty()) {
      stream_->Write(next_);
      // The message keeps its memory, so that a view costs no allocation.
      next_.Clear();
      next_bytes_ = 0;
    } else {
      stream_->Write(std::move(full_.front()));
      full_.pop_front();
    }
  }
  callbacks_.on_room(*this);
}

}  // namespace darkforest::host
