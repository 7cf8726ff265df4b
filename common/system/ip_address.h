#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// An IPv6 address, or an IPv4 one mapped into IPv6.
struct IpAddress {
  static std::optional<IpAddress> Parse(absl::string_view text);

  bool IsV4() const;
  bool IsLoopback() const;

  // The first `bits` of the 128, and then zeros.
  IpAddress Prefix(int bits) const;

  // What limits count as one peer: an IPv4 address, or the /64 that one IPv6 subscriber gets.
  IpAddress Subscriber() const { return IsV4() ? *this : Prefix(64); }

  std::string ToString() const;

  friend auto operator<=>(const IpAddress&, const IpAddress&) = default;

  template <typename State>
  friend State AbslHashValue(State state, const IpAddress& address) {
    return State::combine(std::move(state), address.bytes);
  }

  std::array<uint8_t, 16> bytes = {};
};

// The proxies whose word on who their client is can be believed.
class TrustedProxies {
 public:
  // Each is an IP address, a network such as "10.0.0.0/8", or several with commas between. Refuses
  // with `invalid_address`.
  static absl::StatusOr<TrustedProxies> Parse(const std::vector<std::string>& networks);

  bool Contains(const IpAddress& address) const;

  // Who is behind a request from `peer` with this X-Forwarded-For: going back from the peer, the
  // first hop that is not trusted, or else the last one named.
  IpAddress ClientOf(IpAddress peer, absl::string_view forwarded_for) const;

 private:
  struct Network {
    IpAddress prefix;
    int bits;
  };

  std::vector<Network> networks_;
};

}  // namespace darkforest
