#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "common/game/limits.h"
#include "common/game/stream.h"
#include "darkforest/v1/runner_match_service.pb.h"
#include "services/match/host/environment.h"

namespace darkforest::host {

inline constexpr absl::Duration kRunnerLease = absl::Seconds(limits::kRunnerLeaseSeconds);
// A runner that keeps sending, but reads nothing for this long, is dropped.
inline constexpr absl::Duration kRunnerMayNotRead = absl::Minutes(1);
// A message to a runner takes no more once it has this many bytes.
inline constexpr size_t kRunnerMessageBytes = 1 << 20;

// One runner's RunMatches stream, and the lease that its messages renew. What the matches have to
// say in one turn of the host's thread leaves in one message, and no faster than the runner reads.
class RunnerLink {
 public:
  struct Callbacks {
    std::function<void(RunnerLink&, const v1::RunMatchesRequest&)> on_message;
    // All that was queued has been passed to the stream.
    std::function<void(RunnerLink&)> on_room;
    // The stream is over. This must not destroy the link.
    std::function<void(RunnerLink&)> on_end;
  };

  RunnerLink(Scheduler& scheduler, std::shared_ptr<Stream> stream, Callbacks callbacks);
  ~RunnerLink();

  // Queues a part of a message, which `add` adds to the message and returns.
  template <typename Add>
  void Send(Add add) {
    if (!ended_) Added(add(next_).ByteSizeLong());
  }
  void SendWithdrawn(uint64_t offer);

  // Has `on_room` run, later, even if nothing is queued.
  void FlushSoon();

  void End(const absl::Status& status);
  bool ended() const { return ended_; }

 private:
  void Receive(const v1::RunMatchesRequest& request);
  void Added(size_t bytes);
  void Flush();

  Scheduler& scheduler_;
  std::shared_ptr<Stream> stream_;
  Callbacks callbacks_;
  // The messages that are full, and then the one that is being filled.
  std::deque<SharedBytes> full_;
  v1::RunMatchesResponse next_;
  size_t next_bytes_ = 0;
  std::unique_ptr<Alarm> flush_;
  bool flush_due_ = false;
  // Since when the stream has had no room for what is queued.
  absl::Time blocked_since_ = absl::InfiniteFuture();
  std::unique_ptr<Alarm> lease_over_;
  bool ended_ = false;
};

}  // namespace darkforest::host
