#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "services/registry/log/log_rows.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

// What a Dispatcher or a Hosting tells the program around it, for logs, metrics and wake-ups.
// Nothing that they decide depends on it.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void CommitBegan() {}
  virtual void CommitEnded(const absl::Status& /*status*/) {}

  // Whether the latest routine look at the database got an answer.
  virtual void Polled(const absl::Status& /*status*/) {}

  // Something that an operator should know of, as a sentence.
  virtual void Warn(absl::string_view /*sentence*/) {}

  // The season's log now reaches this far, by this replica's write or another's.
  virtual void LogGrew(uint32_t /*season*/, const LogReach& /*reach*/) {}

  // Events that this replica had seen are gone from the season's log.
  virtual void LogRewound(uint32_t /*season*/) {}

  // Matches were opened or claimed, or a check was queued, so polling now would find something.
  virtual void LeasesChanged() {}

  // A match was claimed from a host whose lease had run out.
  virtual void TookOver(MatchId /*match*/) {}
};

}  // namespace darkforest::registry
