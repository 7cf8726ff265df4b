#include "common/rpc/crowd_watch.h"

#include "common/rpc/log.h"

namespace darkforest {
namespace {

constexpr size_t kCallersInACrowd = 10;
// The log gets one warning in this time at most, whatever callers do.
constexpr absl::Duration kCrowdMemory = absl::Minutes(1);

}  // namespace

void CrowdWatch::Refused(const IpAddress& peer, const std::optional<Bytes32>& token,
                         bool each_a_newcomer, absl::Time now) {
  if (now >= forget_at_) {
    crowds_.clear();
    warned_ = false;
    forget_at_ = now + kCrowdMemory;
  }
  if (warned_) return;
  Crowd& crowd = crowds_[peer];
  if (each_a_newcomer) {
    ++crowd.newcomers;
  } else {
    crowd.tokens.insert(token.value_or(Bytes32()));
  }
  warned_ = crowd.tokens.size() + crowd.newcomers >= kCallersInACrowd;
  if (!warned_) return;
  LogWarning("calls of many players come from the one address ", peer.ToString(),
             ", and are being refused for its limits; if it is a load balancer, make it keep "
             "callers' addresses, and if it adds X-Forwarded-For, name it with --trusted-proxy");
}

}  // namespace darkforest
