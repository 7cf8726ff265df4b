#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

// The hosts and the running matches at one moment.
struct Fleet {
  absl::Time now;
  std::vector<HostRow> hosts;
  std::vector<LeaseRow> leases;
  // False just after the registry was away, when no host has had the chance to renew.
  bool leases_run_out = true;

  // Whether a host may claim it.
  bool IsFree(const LeaseRow& lease) const;
};

// The free matches that the host `host_id` should claim now.
//
// It takes an even share, and beyond that whatever the others have left lying. A match on its last
// claim is a suspect, and is kept apart from every other match that has yet to store a tick for its
// host: if it brings that host down, no other is blamed.
std::vector<MatchId> ChooseMatches(const Fleet& fleet, const std::string& host_id);

}  // namespace darkforest::registry
