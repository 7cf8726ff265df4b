#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/leases/claims.h"
#include "services/registry/leases/lease.h"
#include "services/registry/leases/match_parts.h"
#include "services/registry/log/observer.h"
#include "services/registry/log/store.h"
#include "services/registry/log/store_transaction.h"

namespace darkforest::registry {

// One replica's dealings with match services: leases and ticks. It has a store of its own, locks
// only matches and keeps no season in memory, so that no batch delays a tick.
//
// One thread drives it: some calls, then Work, and Poll several times a second.
class Hosting {
 public:
  // Has a match's last write stored in a batch of its season, so that it commits with the score.
  using Finish = std::function<void(std::shared_ptr<const v1::TickWrite>, Done<v1::TickAck>)>;

  // `alone` says that the database can have no other replica.
  Hosting(Store& store, Observer& observer, const Bytes32& admin_token_hash, Finish finish,
          bool alone = false);

  void Submit(v1::ClaimMatchesRequest request, Done<v1::ClaimMatchesResponse> done);
  void Submit(const v1::ListTicksRequest& request, const Done<v1::ListTicksResponse>& done);
  void Submit(v1::StoreTicksRequest request, Done<v1::StoreTicksResponse> done);
  void Submit(const v1::ReleaseMatchesRequest& request,
              const Done<v1::ReleaseMatchesResponse>& done);

  // Commits all the submitted ticks together, and answers them.
  void Work();

  // Gives free matches to the hosts that wait for them.
  void Poll() { claims_.Poll(); }
  // How long the next Poll can wait in a registry that is alone, unless matches open.
  absl::Duration quiet_for() const { return claims_.quiet_for(); }

 private:
  struct StoreCall {
    v1::StoreTicksRequest request;
    v1::StoreTicksResponse response;
    Done<v1::StoreTicksResponse> done;
    // Its writes that end a match and are yet to be answered, and the first failure among them.
    int unfinished = 0;
    absl::Status status;
  };

  absl::Status StoreCalls(const std::vector<std::shared_ptr<StoreCall>>& calls);
  absl::Status StoreWrite(Leases& leases, const v1::TickWrite& write, absl::Time now,
                          v1::TickAck& ack);
  void FinishMatches(const std::shared_ptr<StoreCall>& call);
  absl::Status Release(const v1::ReleaseMatchesRequest& request);

  Store& store_;
  Observer& observer_;
  const Finish finish_;
  MatchParts parts_;
  Claims claims_;
  std::vector<std::shared_ptr<StoreCall>> calls_;
};

}  // namespace darkforest::registry
