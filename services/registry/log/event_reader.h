#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/log/log_rows.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

// Reads a season's committed events from the store, which is the only place that keeps them.
class EventReader {
 public:
  EventReader(Store& store, uint32_t season) : store_(store), season_(season) {}

  // Neighbours cost one read between them.
  absl::StatusOr<v1::Event> Event(uint64_t number);

  // The events that follow `after_event`, of which there must be one, up to a few rows' worth and
  // no further than `until`.
  absl::StatusOr<v1::WatchEventsResponse> EventsAfter(uint64_t after_event, bool as_stored,
                                                      const std::optional<LogTip>& until = {});

 private:
  Store& store_;
  const uint32_t season_;
  std::optional<LogRow> row_;
};

}  // namespace darkforest::registry
