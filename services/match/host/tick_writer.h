#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/time/time.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/match/host/callback_guard.h"
#include "services/match/host/environment.h"
#include "services/match/host/live_match.h"

namespace darkforest::host {

// The pause before a failed call to the registry is made again.
inline constexpr absl::Duration kRetryAfter = absl::Milliseconds(200);
// How long a tick may go unstored before its players are told to look elsewhere: two leases.
inline constexpr absl::Duration kSendAwayAfter = absl::Seconds(10);
// The longest that a lockstep match's tick waits for the answer to the call before. The slower the
// disk, the more matches then share each commit.
inline constexpr absl::Duration kWaitForCallBefore = absl::Milliseconds(100);

using LiveMatches = std::vector<std::shared_ptr<LiveMatch>>;

// A host's calls to StoreTicks. It hands each answer to its match.
class TickWriter {
 public:
  explicit TickWriter(const Environment& environment);

  // Closes the open tick of each match, and stores them in one call, which is repeated unchanged
  // until it is answered. `done` then runs. A match's last tick goes in a call of its own, so that
  // the others do not wait for its replay to be compressed.
  void CloseAndStore(const LiveMatches& matches, std::function<void()> done);

  // The same for one match, in a call that it shares with others that close at about this time.
  // The call leaves once the shared call before it is answered.
  void CloseAndShareCall(const std::shared_ptr<LiveMatch>& match, std::function<void()> done);

  // Renews the leases and brings the access up to date, with one try. `done` is told if it worked.
  void Renew(const LiveMatches& matches, std::function<void(bool)> done);

 private:
  struct Batch {
    LiveMatches matches;
    v1::StoreTicksRequest request;
    std::vector<std::function<void()>> done;
    absl::Time closed_at;
    std::unique_ptr<Alarm> retry;
  };

  // False if the match has no open tick, or it is the last and so goes alone.
  bool CloseInto(Batch& batch, const std::shared_ptr<LiveMatch>& match);
  void ScheduleShared();
  void StoreLastTick(const std::shared_ptr<LiveMatch>& match, v1::TickWrite write);
  void Store(Batch batch);
  void Try(uint64_t number);
  void OnStored(uint64_t number);
  void OnFailed(Batch& batch, const absl::Status& status);
  void Call(const LiveMatches& matches, const v1::StoreTicksRequest& request,
            std::function<void(const absl::Status&)> done);

  Environment environment_;
  // Those not yet answered, by number.
  absl::btree_map<uint64_t, Batch> batches_;
  uint64_t batches_made_ = 0;
  // The next shared call, and the last one's number.
  Batch shared_;
  uint64_t last_shared_ = 0;
  std::unique_ptr<Alarm> send_shared_;
  uint64_t calls_made_ = 0;
  bool failing_ = false;
  CallbackGuard guard_;
};

}  // namespace darkforest::host
