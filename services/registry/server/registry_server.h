#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "common/rpc/listen_options.h"

namespace darkforest {

struct RegistryServerOptions {
  ListenOptions listen = {.listen = "127.0.0.1:7410"};
  // Adds a plaintext port on loopback, for clients in the same process.
  bool local_port = false;
  // An SQLite file, a "postgresql://" URL, or ":memory:" for seasons that end with the server.
  std::string database;
  std::string admin_token;
  // What match services prove themselves with.
  std::string host_token;
  // Fixes every secret, seating and match seed, for a private season that can be repeated: the same
  // players, registered in the same order, get the same matches. Whoever knows it can predict them.
  std::optional<Bytes32> seed;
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
