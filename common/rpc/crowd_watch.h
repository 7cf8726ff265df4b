#pragma once

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"
#include "common/base/bytes.h"
#include "common/system/ip_address.h"

namespace darkforest {

// Warns the operator when one address meets its limits with many players' calls, as happens behind
// a load balancer that hides their own addresses. Not thread-safe.
class CrowdWatch {
 public:
  // A call without a token might be anyone's, so all of those count as one caller, unless they are
  // `each_a_newcomer`, as registrations are.
  void Refused(const IpAddress& peer, const std::optional<Bytes32>& token, bool each_a_newcomer,
               absl::Time now);

 private:
  struct Crowd {
    absl::flat_hash_set<Bytes32> tokens;
    size_t newcomers = 0;
  };

  absl::flat_hash_map<IpAddress, Crowd> crowds_;
  absl::Time forget_at_ = absl::InfinitePast();
  bool warned_ = false;
};

}  // namespace darkforest
