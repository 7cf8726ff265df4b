#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "common/serving/calls.h"
#include "darkforest/v1/match_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/host/follower.h"

namespace darkforest::host {

// Resends a seat's earlier views, a page at a time and no faster than they are read. They are
// worked out again from the stored ticks, so a seat that never asks costs nothing.
class HistoryFeed {
 public:
  // `on_progress` runs when Feed should be called again, and may destroy the feed.
  HistoryFeed(Scheduler& scheduler, const Replay& live, uint32_t seat,
              std::function<void()> on_progress);

  // Carries on with the views before `tick`. True once all of them are written. Call it again, too,
  // when the stream has drained.
  bool Feed(Stream& stream, uint32_t tick);

 private:
  std::shared_ptr<v1::PlayResponse> page_ = std::make_shared<v1::PlayResponse>();
  Follower follower_;
};

}  // namespace darkforest::host
