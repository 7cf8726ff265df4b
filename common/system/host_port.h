#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// Where to listen or connect.
struct HostPort {
  // Reads "host:port" or "[::1]:port". With `default_port` the port may be left out. Refuses with
  // `invalid_address`.
  static absl::StatusOr<HostPort> Parse(absl::string_view text,
                                        std::optional<uint16_t> default_port = std::nullopt);

  // Whether the host is "localhost" or a loopback IP address. No name is looked up.
  bool IsLoopback() const;

  // Whether the host is 0.0.0.0 or ::, which can be listened on but not connected to.
  bool IsWildcard() const;

  std::string ToString() const;

  // A name or an IP address, without brackets.
  std::string host;
  uint16_t port = 0;
};

}  // namespace darkforest
