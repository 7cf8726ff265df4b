#pragma once

#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "common/game/stream.h"
#include "darkforest/v1/practice.pb.h"
#include "services/match/host/environment.h"
#include "services/match/practice/practice_quota.h"

namespace darkforest {

// Serves Practice streams. The scheduler's own thread only passes messages along, one at a time for
// each stream: other threads build, play, serialize and free the matches. The exception is the
// quick steps of a lone stream on a server with no live matches.
class PracticeSessions {
 public:
  explicit PracticeSessions(host::Scheduler& scheduler);
  ~PracticeSessions();

  // Takes over a stream whose first message has come. With a `player`, it comes under the quota.
  void Serve(v1::PracticeRequest first, std::shared_ptr<Stream> stream,
             std::optional<PlayerKey> player);

  // Ends a stream that Serve took over, and frees what it holds.
  void Dismiss(const Stream& stream, const absl::Status& status);

 private:
  struct Work;
  class Session;

  host::Scheduler& scheduler_;
  PracticeQuota quota_;
  absl::flat_hash_map<const Stream*, std::unique_ptr<Session>> sessions_;
};

}  // namespace darkforest
