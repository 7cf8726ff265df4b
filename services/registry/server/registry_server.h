#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/rpc/listen_options.h"

namespace darkforest {

class RpcServer;

struct RegistryServerOptions {
  ListenOptions listen = {.listen = "127.0.0.1:7410"};
  // Adds a plaintext port on loopback, for clients in the same process.
  bool local_port = false;
  // An SQLite file, a "postgresql://" URL, or ":memory:" for seasons that end with the server.
  std::string database;
  std::string admin_token;
  // What match services prove themselves with.
  std::string host_token;
  // What runners prove themselves with. Without it, none is let in.
  std::string runner_token;
  // For a simulation, which does its own seating: adds AwaitSeat to the server, in place of the
  // registry's own, and any other method.
  std::function<void(RpcServer&)> serve_seats;
};

// A running registry, on threads of its own.
class RegistryServer {
 public:
  // Returns once it has loaded its seasons and is listening.
  static absl::StatusOr<std::unique_ptr<RegistryServer>> Start(
      const RegistryServerOptions& options);

  // Ends every call with a status, and stops.
  virtual ~RegistryServer() = default;

  // Each as "host:port": where it listens, what others should be told, and the port of
  // `local_port`.
  virtual std::string address() const = 0;
  virtual std::string advertised_address() const = 0;
  virtual std::string local_address() const = 0;
};

}  // namespace darkforest
