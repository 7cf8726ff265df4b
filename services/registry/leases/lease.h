#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/log/store.h"

// The rules of one lease. Its times are on the database's clock.
namespace darkforest::registry {

inline constexpr absl::Duration kLeaseLength = absl::Seconds(5);

// A match is voided once this many claims in a row have run out with no tick stored.
inline constexpr uint32_t kFruitlessClaims = 3;

inline MatchId IdOf(const v1::Lease& lease) { return {lease.season(), lease.match()}; }

using Leases = absl::btree_map<MatchId, LeaseRow>;

// Locks those of `matches` that exist. Everyone locks in ascending order, so nobody deadlocks.
absl::StatusOr<Leases> LockLeases(Store& store, std::vector<MatchId> matches);

// Whether a host holds the match and has renewed it in time.
bool IsHeld(const LeaseRow& lease, absl::Time now);

// Gives the match to a host. The new fencing number makes the last host's writes fail.
void Grant(LeaseRow& lease, const v1::ClaimMatchesRequest& host, absl::Time now);

// Takes the match back from a host that gave it up. That claim does not count as fruitless.
void HandBack(LeaseRow& lease, absl::Time now);

// Judges `write` and, if it is to be stored, renews the lease and counts a new tick. A lease that
// ran out still serves until someone else claims the match.
v1::WriteOutcome Admit(LeaseRow& lease, const v1::TickWrite& write, absl::Time now);

// The sentence for the log, for a lease whose state asks that its match be voided.
absl::string_view WhyVoid(LeaseState state);

// Where a season's matches are held. The leases are read once, when first asked for.
class HostAddresses {
 public:
  HostAddresses(Store& store, uint32_t season, absl::Time now)
      : store_(store), season_(season), now_(now) {}

  // Empty if no host is known to hold the match.
  std::string Of(uint32_t match);
  // Null likewise.
  const LeaseRow* LeaseOf(uint32_t match);

 private:
  Store& store_;
  const uint32_t season_;
  const absl::Time now_;
  std::optional<absl::StatusOr<std::vector<LeaseRow>>> leases_;
};

}  // namespace darkforest::registry
