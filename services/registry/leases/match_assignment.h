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
// It takes an even share, and any match that has been free too long. A match on its last claim may
// be crashing its hosts. It never shares a host with another match that has yet to store a tick
// there, since a crash would count towards voiding that one too.
std::vector<MatchId> ChooseMatches(const Fleet& fleet, const std::string& host_id);

}  // namespace darkforest::registry
