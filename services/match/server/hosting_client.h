#pragma once

#include <memory>
#include <utility>

#include "absl/time/time.h"
#include "common/rpc/rpc_client.h"
#include "services/match/host/environment.h"

namespace darkforest {

// The HostingService over gRPC. For the loop's thread.
class HostingClient : public host::RegistryLink {
 public:
  explicit HostingClient(std::unique_ptr<RpcClient> client) : client_(std::move(client)) {}

  void Call(const v1::ClaimMatchesRequest& request, Done<v1::ClaimMatchesResponse> done) override {
    client_->Call(request, absl::Milliseconds(request.wait_ms()) + kClaimSlack, std::move(done));
  }
  void Call(const v1::ListTicksRequest& request, Done<v1::ListTicksResponse> done) override {
    client_->Call(request, kTimeout, std::move(done));
  }
  void Call(const v1::StoreTicksRequest& request, Done<v1::StoreTicksResponse> done) override {
    client_->Call(request, kTimeout, std::move(done));
  }
  void Call(const v1::ReleaseMatchesRequest& request,
            Done<v1::ReleaseMatchesResponse> done) override {
    client_->Call(request, kReleaseTimeout, std::move(done));
  }
  void Call(const v1::IdentifyTokensRequest& request, Done<v1::IdentifyTokensResponse> done) {
    client_->Call(request, kTimeout, std::move(done));
  }

 private:
  // Leaves time for another try before a lease of 5 s lapses.
  static constexpr absl::Duration kTimeout = absl::Seconds(3);
  static constexpr absl::Duration kClaimSlack = absl::Seconds(2);
  // Short, because the bots are told to find their new host only after this call.
  static constexpr absl::Duration kReleaseTimeout = absl::Seconds(1);

  std::unique_ptr<RpcClient> client_;
};

}  // namespace darkforest
