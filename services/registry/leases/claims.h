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
class Claims {
 public:
  Claims(Store& store, Observer& observer, const MatchParts& parts)
      : store_(store), observer_(observer), parts_(parts) {}

  void Add(v1::ClaimMatchesRequest request, Done<v1::ClaimMatchesResponse> done);

  // Stores that the host of each new claim is alive, and then polls.
  void Work();

  // Answers each claim that can have a match or has waited long enough, and gives up on the matches
  // that have had their last claim.
  void Poll();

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
  absl::Status GiveUpOnHopeless(const Fleet& fleet);
  absl::Status GrantShare(Fleet& fleet, const v1::ClaimMatchesRequest& request);
  absl::StatusOr<v1::ClaimMatchesResponse> NewsFor(const Fleet& fleet,
                                                   const v1::ClaimMatchesRequest& request) const;
  void RefuseAll(const absl::Status& status);

  Store& store_;
  Observer& observer_;
  const MatchParts& parts_;
  std::vector<Claim> claims_;
  absl::Time polled_at_ = absl::InfinitePast();
  // Since when this replica has been able to renew leases without a gap.
  absl::Time steady_since_;
};

}  // namespace darkforest::registry
