#include "services/registry/leases/lease.h"

#include <algorithm>
#include <utility>

#include "common/base/status.h"

namespace darkforest::registry {

absl::StatusOr<Leases> LockLeases(Store& store, std::vector<MatchId> matches) {
  std::ranges::sort(matches);
  matches.erase(std::unique(matches.begin(), matches.end()), matches.end());
  DF_ASSIGN_OR_RETURN(std::vector<LeaseRow> rows, store.LockLeases(matches));
  Leases leases;
  for (LeaseRow& row : rows) leases.emplace(row.id, std::move(row));
  return leases;
}

bool IsHeld(const LeaseRow& lease, absl::Time now) {
  // A lease that ends further off than any is granted for dates from before the clock was set back.
  return !lease.host_id.empty() && now < lease.expires_at &&
         lease.expires_at < now + 2 * kLeaseLength;
}

void Grant(LeaseRow& lease, const v1::ClaimMatchesRequest& host, absl::Time now) {
  ++lease.fence;
  ++lease.fruitless_claims;
  lease.host_id = host.host_id();
  lease.address = host.address();
  lease.expires_at = now + kLeaseLength;
}

void HandBack(LeaseRow& lease, absl::Time now) {
  ++lease.fence;
  if (lease.fruitless_claims > 0) --lease.fruitless_claims;
  lease.host_id.clear();
  lease.address.clear();
  lease.expires_at = now;
}

v1::WriteOutcome Admit(LeaseRow& lease, const v1::TickWrite& write, absl::Time now) {
  if (lease.state == LeaseState::kScored) {
    return write.lease().fence() == lease.fence ? v1::WRITE_OUTCOME_STORED
                                                : v1::WRITE_OUTCOME_FENCED;
  }
  if (lease.state != LeaseState::kRunning) return v1::WRITE_OUTCOME_VOIDED;
  if (write.lease().fence() < lease.fence) return v1::WRITE_OUTCOME_FENCED;
  // The host was told of a claim or a tick that the database has since lost. Players have seen
  // those ticks, so they cannot be played again.
  if (write.lease().fence() > lease.fence || write.tick().tick() > lease.stored_ticks) {
    lease.state = LeaseState::kLostTicks;
    return v1::WRITE_OUTCOME_VOIDED;
  }
  lease.expires_at = now + kLeaseLength;
  if (write.waits_for_runner()) lease.fruitless_claims = 0;
  if (write.has_tick() && write.tick().tick() == lease.stored_ticks) {
    ++lease.stored_ticks;
    lease.fruitless_claims = 0;
  }
  return v1::WRITE_OUTCOME_STORED;
}

absl::string_view WhyVoid(LeaseState state) {
  return state == LeaseState::kCrashesHosts ? "three match services in a row went down with it, or "
                                              "could not run it, before storing a tick"
                                            : "the database lost some of its ticks";
}

std::string HostAddresses::Of(uint32_t match) {
  const LeaseRow* const lease = LeaseOf(match);
  return lease == nullptr ? "" : lease->address;
}

const LeaseRow* HostAddresses::LeaseOf(uint32_t match) {
  if (!leases_) leases_ = store_.ListLeases();
  if (!leases_->ok()) return nullptr;
  const std::vector<LeaseRow>& leases = **leases_;
  const MatchId id = {season_, match};
  const auto lease = std::ranges::lower_bound(leases, id, {}, &LeaseRow::id);
  return lease != leases.end() && lease->id == id && IsHeld(*lease, now_) ? &*lease : nullptr;
}

}  // namespace darkforest::registry
