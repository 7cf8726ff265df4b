#pragma once

#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/calls/call.h"

namespace darkforest::registry {

// This replica's callers whose check-ins are queued for the sequencer. The check-ins themselves are
// in the log, where any replica may decide them.
class QueuedCheckInCalls {
 public:
  void Add(PlayerNumber player, Done<v1::CheckInResponse> done) {
    queued_.emplace(player, std::move(done));
  }

  // Takes each new event, committed or not, and keeps those that answer someone.
  void Note(const v1::Event& event);

  // Sends the answers, once their events are committed.
  void Deliver(const v1::Receipt& receipt);

  // For when this replica may miss the deciding events. A retry gets the outcome.
  void RefuseAll(const absl::Status& status);

 private:
  absl::btree_multimap<PlayerNumber, Done<v1::CheckInResponse>> queued_;
  std::vector<std::pair<v1::Event, Done<v1::CheckInResponse>>> decided_;
};

}  // namespace darkforest::registry
