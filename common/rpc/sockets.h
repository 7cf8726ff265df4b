#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "common/system/ip_address.h"

// The TCP connections beneath gRPC, of which gRPC tells only the peer's address, as text.
namespace darkforest {

struct Endpoint {
  // Reads "ipv4:10.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
  static Endpoint FromGrpcPeer(absl::string_view peer);

  friend auto operator<=>(const Endpoint&, const Endpoint&) = default;

  template <typename State>
  friend State AbslHashValue(State state, const Endpoint& end) {
    return State::combine(std::move(state), end.address, end.port);
  }

  IpAddress address;
  uint16_t port = 0;
};

struct AcceptedSocket {
  // Ends the connection, if it is still there. Its owner closes the descriptor.
  void Cut() const;

  int descriptor = -1;
  Endpoint peer;
  // Whether both ends have the same address.
  bool is_from_this_machine = false;
  int64_t bytes_received = 0;
};

// This process's connections that were accepted on `port`.
std::vector<AcceptedSocket> SocketsAcceptedOn(uint16_t port);

}  // namespace darkforest
