#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "common/game/stream.h"
#include "common/rpc/event_loop.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/calls/calls.h"

namespace darkforest::registry {

// Serves WatchEvents from the store, on the loop's thread.
//
// A watcher's next events are read only when gRPC has taken the last, so one that is slow or far
// behind holds one message and delays nobody. Watchers at the same place share a read and its
// bytes. During a freeze only the admin's watchers pass it, and the others wait there.
class EventFeeds {
 public:
  EventFeeds(EventLoop& loop, BackgroundReader background_reader)
      : loop_(loop), background_reader_(std::move(background_reader)) {}

  void Add(const v1::WatchEventsRequest& request, const WatchedLog& log,
           std::shared_ptr<Stream> stream);

  void LogGrew(uint32_t season, const LogReach& reach);
  void LogRewound(uint32_t season);

 private:
  struct Watcher {
    std::shared_ptr<Stream> stream;
    uint32_t season = 0;
    uint64_t after_event = 0;
    // Unset for one that follows.
    std::optional<uint64_t> until_event;
    bool as_stored = false;
    std::shared_ptr<const PresentNames> names;
    bool reading = false;
  };
  using WatcherPtr = std::shared_ptr<Watcher>;

  struct Feed {
    LogReach reach;
    absl::flat_hash_set<WatcherPtr> watchers;
  };

  // A season, the event to read after, whether as stored, whether for the admin, and the version of
  // the names.
  using Place = std::tuple<uint32_t, uint64_t, bool, bool, uint64_t>;
  struct Chunk {
    SharedBytes message;
    uint64_t last_event = 0;
  };

  static absl::StatusOr<Chunk> ReadChunk(Store& store, const Place& place, const LogTip& until,
                                         const PresentNames& names);

  void Advance(const WatcherPtr& watcher);
  void Deliver(const Place& place, const absl::StatusOr<Chunk>& chunk);
  void End(const WatcherPtr& watcher, const absl::Status& status);

  EventLoop& loop_;
  const BackgroundReader background_reader_;
  absl::flat_hash_map<uint32_t, Feed> feeds_;
  absl::flat_hash_map<Place, std::vector<WatcherPtr>> reads_;
};

}  // namespace darkforest::registry
