#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/system/host_port.h"

namespace darkforest {

// How a server is reached. Each field is the flag of the same name.
struct ListenOptions {
  // "host:port". Port 0 picks a free one.
  std::string listen;
  // The "host[:port]" by which others reach it, if that is not `listen`.
  std::string advertise;
  // The "host:port" of the operations port; empty for none.
  std::string ops_listen;
  // PEM files, read again when they change.
  std::string tls_cert;
  std::string tls_key;
  // Allows listening beyond loopback without TLS.
  bool plaintext = false;
  // Allows listening beyond loopback with a gRPC that has published advisories.
  bool allow_vulnerable_grpc = false;
  // IP addresses or networks, such as "10.0.0.0/8", whose x-forwarded-for is believed.
  std::vector<std::string> trusted_proxies;
};

// The address to listen on, if the options are safe: beyond loopback that takes TLS or `plaintext`.
// Refuses with `invalid_address`, `invalid_tls` or `unsafe_listen`.
absl::StatusOr<HostPort> CheckListen(const ListenOptions& options);

// The same for a gRPC server, which beyond loopback also needs an advertised host, and a gRPC with
// no known advisories or `allow_vulnerable_grpc`.
absl::StatusOr<HostPort> CheckGrpcListen(const ListenOptions& options);

// Of the library in use, such as "1.51.1".
std::string GrpcVersion();

}  // namespace darkforest
