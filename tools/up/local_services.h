#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "common/rpc/listen_options.h"
#include "services/match/server/match_server.h"
#include "services/registry/server/registry_server.h"

namespace darkforest {

// The registry and a match service in this process, talking over real sockets.
class LocalServices {
 public:
  // The match service listens as the registry does, on the next port.
  static absl::StatusOr<LocalServices> Start(RegistryServerOptions options);

  // A client that reaches both with no need of TLS or the network, whatever they listen on.
  absl::StatusOr<RegistryClient> Connect(ClientOptions options) const;

  // As players reach them.
  std::string registry_address() const { return registry_->advertised_address(); }
  std::string match_address() const { return match_->advertised_address(); }

 private:
  // In this order, so that the matches are handed back before the registry stops.
  std::unique_ptr<RegistryServer> registry_;
  std::unique_ptr<MatchServer> match_;
};

// `options` for a server `step` ports further on, with no operations port. Port 0 stays 0.
absl::StatusOr<ListenOptions> OnLaterPort(ListenOptions options, int step);

}  // namespace darkforest
