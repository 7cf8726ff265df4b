#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace darkforest {

struct MatchServerOptions {
  // "host:port". Port 0 picks a free one.
  std::string listen = "127.0.0.1:7411";
  // The "host[:port]" at which bots reach this server, if that is not where it listens.
  std::string advertise;
  // The registry's "host:port". Without one the server hosts no matches, and serves Practice to
  // anyone, with no token and no quota.
  std::string registry;
  // What the registry knows its hosts by.
  std::string host_token;
};

// A running match service, on threads of its own.
class MatchServer {
 public:
  // Returns once it is listening. The registry need not be up yet.
  static absl::StatusOr<std::unique_ptr<MatchServer>> Start(const MatchServerOptions& options);

  // Hands its matches back to the registry, ends every call with a status, and stops. So destroy
  // it before a registry in the same process.
  virtual ~MatchServer() = default;

  // The "host:port" on which it listens.
  virtual std::string address() const = 0;
};

}  // namespace darkforest
