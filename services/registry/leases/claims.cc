#include "services/registry/leases/claims.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/btree_map.h"
#include "common/base/status.h"
#include "services/registry/leases/lease.h"
#include "services/registry/log/log_rows.h"

namespace darkforest::registry {
namespace {

constexpr absl::Duration kLongestClaimWait = absl::Seconds(1);
constexpr absl::Duration kLongestClaimWaitAlone = absl::Seconds(10);
constexpr int kMatchesPerClaim = 64;

// Long enough for a host to reconnect and renew after the registry was away.
constexpr absl::Duration kTimeToRenew = absl::Seconds(3);

// How often to poll while a match is free or a poll fails, and otherwise. A gap as long as
// kTimeToRenew would look like an absence.
constexpr absl::Duration kPollWhileBusy = absl::Milliseconds(250);
constexpr absl::Duration kPollWhileQuiet = absl::Seconds(2);
static_assert(kPollWhileQuiet < kTimeToRenew);

constexpr absl::Duration kForgetHostAfter = absl::Hours(1);

}  // namespace

void Claims::Add(v1::ClaimMatchesRequest request, Done<v1::ClaimMatchesResponse> done) {
  if (request.host_id().empty() || request.address().empty()) {
    return done(Refusal(absl::StatusCode::kInvalidArgument, "invalid_host",
                        "a claim needs a host_id and an address"));
  }
  claims_.push_back({std::move(request), std::move(done)});
}

void Claims::Work() {
  if (claims_.empty() || claims_.back().arrived_at) return;
  const absl::Status status = Transact(store_, observer_, [&]() -> absl::StatusOr<Ending> {
    DF_ASSIGN_OR_RETURN(const absl::Time now, store_.Now());
    // Every replica locks hosts' rows in this order, so that no two deadlock.
    std::ranges::sort(claims_, {}, [](const Claim& claim) { return claim.request.host_id(); });
    for (Claim& claim : claims_) {
      if (claim.arrived_at) continue;
      claim.arrived_at = now;
      store_.PutHost({claim.request.host_id(), now});
    }
    return Ending::kCommit;
  });
  status.ok() ? Poll() : RefuseAll(status);
}

void Claims::Poll() {
  if (const absl::Status status = AnswerClaims(); !status.ok()) RefuseAll(status);
}

absl::Status Claims::AnswerClaims() {
  Fleet fleet;
  DF_ASSIGN_OR_RETURN(fleet.now, store_.Now());
  if (absl::AbsDuration(fleet.now - polled_at_) > kTimeToRenew) steady_since_ = fleet.now;
  polled_at_ = fleet.now;
  quiet_for_ = kPollWhileQuiet;
  if (claims_.empty()) return absl::OkStatus();

  fleet.leases_run_out = absl::AbsDuration(fleet.now - steady_since_) >= kTimeToRenew;
  DF_ASSIGN_OR_RETURN(fleet.hosts, store_.ListHosts());
  DF_ASSIGN_OR_RETURN(fleet.leases, store_.ListLeases());
  DF_RETURN_IF_ERROR(GiveUpOnHopeless(fleet));
  DF_RETURN_IF_ERROR(RecallOldClaims(fleet));
  for (auto claim = claims_.begin(); claim != claims_.end() && claim->arrived_at;) {
    DF_RETURN_IF_ERROR(GrantShare(fleet, claim->request));
    DF_ASSIGN_OR_RETURN(v1::ClaimMatchesResponse news, NewsFor(fleet, claim->request));
    if (news.matches().empty() && WaitLeft(*claim, fleet.now) > absl::ZeroDuration()) {
      ++claim;
    } else {
      claim->done(std::move(news));
      claim = claims_.erase(claim);
    }
  }
  quiet_for_ = QuietFor(fleet);
  return absl::OkStatus();
}

absl::Status Claims::RecallOldClaims(Fleet& fleet) {
  const auto is_free = [&fleet](const LeaseRow& lease) { return fleet.IsFree(lease); };
  const auto is_old = [&fleet](const Claim& claim) {
    return absl::Milliseconds(claim.request.wait_ms()) > kLongestClaimWait && claim.arrived_at &&
           absl::AbsDuration(fleet.now - *claim.arrived_at) > kLongestClaimWait;
  };
  if (!alone_ || std::ranges::none_of(claims_, is_old) ||
      std::ranges::none_of(fleet.leases, is_free)) {
    return absl::OkStatus();
  }
  // Their hosts count as present, so that the first to call again does not take every share.
  // One that has let a lease run out does not, or it would delay the takeover.
  DF_RETURN_IF_ERROR(Transact(store_, observer_, [&]() -> absl::StatusOr<Ending> {
    for (const Claim& claim : claims_) {
      const std::string& host = claim.request.host_id();
      const auto has_let_run_out = [&](const LeaseRow& lease) {
        return lease.host_id == host && is_free(lease);
      };
      if (is_old(claim) && std::ranges::none_of(fleet.leases, has_let_run_out)) {
        store_.PutHost({host, fleet.now});
      }
    }
    return Ending::kCommit;
  }));
  std::erase_if(claims_, [&](const Claim& claim) {
    if (is_old(claim)) claim.done(NoNews());
    return is_old(claim);
  });
  DF_ASSIGN_OR_RETURN(fleet.hosts, store_.ListHosts());
  return absl::OkStatus();
}

absl::Duration Claims::WaitLeft(const Claim& claim, absl::Time now) const {
  const absl::Duration wait = std::min(absl::Milliseconds(claim.request.wait_ms()),
                                       alone_ ? kLongestClaimWaitAlone : kLongestClaimWait);
  return wait - absl::AbsDuration(now - claim.arrived_at.value_or(now));
}

absl::Duration Claims::QuietFor(const Fleet& fleet) const {
  absl::Duration quiet = kPollWhileQuiet;
  for (const Claim& claim : claims_) quiet = std::min(quiet, WaitLeft(claim, fleet.now));
  for (const LeaseRow& lease : fleet.leases) {
    quiet =
        std::min(quiet, IsHeld(lease, fleet.now) ? lease.expires_at - fleet.now : kPollWhileBusy);
  }
  return quiet;
}

v1::ClaimMatchesResponse Claims::NoNews() const {
  v1::ClaimMatchesResponse news;
  if (alone_) news.set_longest_wait_ms(absl::ToInt64Milliseconds(kLongestClaimWaitAlone));
  return news;
}

absl::Status Claims::GiveUpOnHopeless(const Fleet& fleet) {
  const auto is_hopeless = [&fleet](const LeaseRow& lease) {
    return fleet.IsFree(lease) && lease.fruitless_claims >= kFruitlessClaims;
  };
  const auto is_forgotten = [&fleet](const HostRow& host) {
    return absl::AbsDuration(fleet.now - host.seen_at) > kForgetHostAfter;
  };
  std::vector<MatchId> hopeless;
  for (const LeaseRow& lease : fleet.leases) {
    if (is_hopeless(lease)) hopeless.push_back(lease.id);
  }
  if (hopeless.empty() && std::ranges::none_of(fleet.hosts, is_forgotten)) return absl::OkStatus();

  return Transact(store_, observer_, [&]() -> absl::StatusOr<Ending> {
    DF_ASSIGN_OR_RETURN(Leases leases, LockLeases(store_, hopeless));
    for (auto& [id, lease] : leases) {
      if (!is_hopeless(lease)) continue;
      lease.state = LeaseState::kCrashesHosts;
      store_.PutLease(lease);
    }
    for (const HostRow& host : fleet.hosts) {
      if (is_forgotten(host)) store_.DeleteHost(host.id);
    }
    return Ending::kCommit;
  });
}

absl::Status Claims::GrantShare(Fleet& fleet, const v1::ClaimMatchesRequest& request) {
  const std::vector<MatchId> chosen = ChooseMatches(fleet, request.host_id());
  if (chosen.empty()) return absl::OkStatus();

  std::vector<MatchId> taken_over;
  DF_RETURN_IF_ERROR(Transact(store_, observer_, [&]() -> absl::StatusOr<Ending> {
    DF_ASSIGN_OR_RETURN(Leases locked, LockLeases(store_, chosen));
    DF_ASSIGN_OR_RETURN(fleet.now, store_.Now());
    for (auto& [id, lease] : locked) {
      LeaseRow& listed = *std::ranges::lower_bound(fleet.leases, id, {}, &LeaseRow::id);
      // Since it was listed, its host may have renewed it or another replica granted it.
      if (lease.fence == listed.fence && fleet.IsFree(lease)) {
        if (!lease.host_id.empty()) taken_over.push_back(id);
        Grant(lease, request, fleet.now);
        store_.PutLease(lease);
      }
      listed = lease;
    }
    return Ending::kCommit;
  }));
  for (const MatchId id : taken_over) observer_.TookOver(id);
  observer_.LeasesChanged();
  return absl::OkStatus();
}

absl::StatusOr<v1::ClaimMatchesResponse> Claims::NewsFor(
    const Fleet& fleet, const v1::ClaimMatchesRequest& request) const {
  absl::btree_map<MatchId, uint64_t> known;
  for (const v1::Lease& lease : request.held()) {
    known[IdOf(lease)] = std::max(known[IdOf(lease)], lease.fence());
  }
  v1::ClaimMatchesResponse news = NoNews();
  for (const LeaseRow& lease : fleet.leases) {
    if (lease.host_id != request.host_id() || lease.state != LeaseState::kRunning ||
        !IsHeld(lease, fleet.now) || known[lease.id] == lease.fence) {
      continue;
    }
    absl::StatusOr<v1::ClaimedMatch> match = parts_.Claimed(lease);
    // Skips a match that has just closed or is damaged, so that the host still gets its others. A
    // damaged one stores no tick, so it is voided after kFruitlessClaims.
    if (absl::IsNotFound(match.status()) || IsDamage(match.status())) continue;
    DF_ASSIGN_OR_RETURN(*news.add_matches(), std::move(match));
    if (news.matches_size() == kMatchesPerClaim) break;
  }
  return news;
}

void Claims::RefuseAll(const absl::Status& status) {
  NoteFailure();
  quiet_for_ = kPollWhileBusy;
  for (const Claim& claim : std::exchange(claims_, {})) claim.done(status);
}

}  // namespace darkforest::registry
