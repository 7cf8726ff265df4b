#include "services/registry/leases/match_assignment.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "services/registry/leases/lease.h"

namespace darkforest::registry {
namespace {

// A host asks for matches every second.
constexpr absl::Duration kHostPresence = absl::Seconds(3);

// How long a free match is kept for the host whose share it is.
constexpr absl::Duration kShareKept = absl::Seconds(2);

bool IsSuspect(const LeaseRow& lease) { return lease.fruitless_claims + 1 >= kFruitlessClaims; }

// How many more matches bring `host_id` to an even share; 0 if it is absent or leaving.
int RoomInShare(const Fleet& fleet, const std::string& host_id) {
  absl::flat_hash_map<std::string, int> held;
  for (const HostRow& host : fleet.hosts) {
    const bool present = absl::AbsDuration(fleet.now - host.seen_at) < kHostPresence;
    if (present && !host.leaving) held[host.id] = 0;
  }
  if (!held.contains(host_id)) return 0;

  int matches = 0;
  for (const LeaseRow& lease : fleet.leases) {
    if (fleet.IsFree(lease)) {
      ++matches;
    } else if (const auto holder = held.find(lease.host_id); holder != held.end()) {
      ++matches;
      ++holder->second;
    }
  }
  const int hosts = static_cast<int>(held.size());
  const int share = matches / hosts;
  const auto with_more = std::ranges::count_if(
      held, [&](const auto& other) { return other.first != host_id && other.second > share; });
  return share + (with_more < matches % hosts ? 1 : 0) - held[host_id];
}

}  // namespace

bool Fleet::IsFree(const LeaseRow& lease) const {
  return lease.state == LeaseState::kRunning &&
         (lease.host_id.empty() || (leases_run_out && !IsHeld(lease, now)));
}

std::vector<MatchId> ChooseMatches(const Fleet& fleet, const std::string& host_id) {
  const auto host = std::ranges::find(fleet.hosts, host_id, &HostRow::id);
  if (host == fleet.hosts.end() || host->leaving) return {};

  bool has_tickless = false;
  std::vector<const LeaseRow*> free;
  for (const LeaseRow& lease : fleet.leases) {
    if (fleet.IsFree(lease)) {
      if (lease.fruitless_claims < kFruitlessClaims) free.push_back(&lease);
    } else if (lease.host_id == host_id && lease.fruitless_claims > 0) {
      if (lease.fruitless_claims >= kFruitlessClaims) return {};
      has_tickless = true;
    }
  }
  std::ranges::sort(free, {}, [](const LeaseRow* lease) {
    return std::pair(lease->fruitless_claims, lease->id);
  });

  const int room = RoomInShare(fleet, host_id);
  std::vector<MatchId> chosen;
  for (const LeaseRow* lease : free) {
    const bool overdue = absl::AbsDuration(fleet.now - lease->expires_at) > kShareKept;
    if (std::ssize(chosen) >= room && !overdue) continue;
    if (IsSuspect(*lease) && (has_tickless || !chosen.empty())) break;
    chosen.push_back(lease->id);
  }
  return chosen;
}

}  // namespace darkforest::registry
