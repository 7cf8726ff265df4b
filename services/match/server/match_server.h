#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/rpc/listen_options.h"

namespace darkforest {

struct MatchServerOptions {
  ListenOptions listen = {.listen = "127.0.0.1:7411"};
  // The registry's "host:port". Without one the server hosts no matches, and serves Practice to
  // anyone, with no token and no quota.
  std::string registry;
  // What the registry knows its hosts by.
  std::string host_token;
  // For a registry's local_address(), which takes no TLS whatever the environment says.
  bool registry_is_plaintext = false;
  // Adds a plaintext port on loopback, for clients in the same process.
  bool local_port = false;
};

// A running match service, on threads of its own.
class MatchServer {
 public:
  // Returns once it is listening. The registry need not be up yet.
  static absl::StatusOr<std::unique_ptr<MatchServer>> Start(const MatchServerOptions& options);

  // Hands its matches back to the registry, ends every call with a status, and stops. So destroy
  // it before a registry in the same process.
  virtual ~MatchServer() = default;

  // Each as "host:port": where it listens, what bots are told, and the port of `local_port`.
  virtual std::string address() const = 0;
  virtual std::string advertised_address() const = 0;
  virtual std::string local_address() const = 0;
};

}  // namespace darkforest
