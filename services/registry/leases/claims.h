#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/leases/match_assignment.h"
#include "services/registry/leases/match_parts.h"
#include "services/registry/log/observer.h"
#include "services/registry/log/store_transaction.h"

namespace darkforest::registry {

// This replica's open ClaimMatches calls, each of which waits a while for a match.
//
// A host's calls tell the other replicas that it is there, so they are short. A registry that is
// `alone` lets them wait far longer while no match is free. When one is, it answers the old calls
// with nothing, and their hosts prove that they are alive by calling again.
class Claims {
 public:
  Claims(Store& store, Observer& observer, const MatchParts& parts, bool alone)
      : store_(store), observer_(observer), parts_(parts), alone_(alone) {}

  void Add(v1::ClaimMatchesRequest request, Done<v1::ClaimMatchesResponse> done);

  // Stores that the host of each new claim is alive, and then polls.
  void Work();

  // Answers each claim that can have a match or has waited long enough, and gives up on the matches
  // that have had their last claim.
  void Poll();

  // For how long after the last poll another would find nothing, unless matches open meanwhile or
  // another replica writes.
  absl::Duration quiet_for() const { return quiet_for_; }

  // Hosts could not renew just now, so their leases are given time again.
  void NoteFailure() { polled_at_ = absl::InfinitePast(); }

 private:
  struct Claim {
    v1::ClaimMatchesRequest request;
    Done<v1::ClaimMatchesResponse> done;
    // Unset until its host is recorded.
    std::optional<absl::Time> arrived_at;
  };

  absl::Status AnswerClaims();
  absl::Status RecallOldClaims(Fleet& fleet);
  absl::Duration WaitLeft(const Claim& claim, absl::Time now) const;
  absl::Duration QuietFor(const Fleet& fleet) const;
  v1::ClaimMatchesResponse NoNews() const;
  absl::Status GiveUpOnHopeless(const Fleet& fleet);
  absl::Status GrantShare(Fleet& fleet, const v1::ClaimMatchesRequest& request);
  absl::StatusOr<v1::ClaimMatchesResponse> NewsFor(const Fleet& fleet,
                                                   const v1::ClaimMatchesRequest& request) const;
  void RefuseAll(const absl::Status& status);

  Store& store_;
  Observer& observer_;
  const MatchParts& parts_;
  const bool alone_;
  std::vector<Claim> claims_;
  absl::Duration quiet_for_;
  absl::Time polled_at_ = absl::InfinitePast();
  // Since when this replica has been able to renew leases without a gap.
  absl::Time steady_since_;
};

}  // namespace darkforest::registry
