#include "common/system/ip_address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace darkforest {
namespace {

constexpr IpAddress kMappedV4 = {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}};
constexpr IpAddress kLoopbackV6 = {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
constexpr int kV4Offset = 12;

}  // namespace

std::optional<IpAddress> IpAddress::Parse(absl::string_view text) {
  const std::string terminated(text);
  IpAddress address = kMappedV4;
  if (inet_pton(AF_INET, terminated.c_str(), &address.bytes[kV4Offset]) == 1) return address;
  if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) return address;
  return std::nullopt;
}

bool IpAddress::IsV4() const { return Prefix(kV4Offset * 8) == kMappedV4; }

bool IpAddress::IsLoopback() const {
  return IsV4() ? bytes[kV4Offset] == 127 : *this == kLoopbackV6;
}

IpAddress IpAddress::Prefix(int bits) const {
  IpAddress prefix = *this;
  for (uint8_t& byte : prefix.bytes) {
    byte &= 0xff00 >> std::clamp(bits, 0, 8);
    bits -= 8;
  }
  return prefix;
}

std::string IpAddress::ToString() const {
  char text[INET6_ADDRSTRLEN];
  return IsV4() ? inet_ntop(AF_INET, &bytes[kV4Offset], text, sizeof(text))
                : inet_ntop(AF_INET6, bytes.data(), text, sizeof(text));
}

absl::StatusOr<TrustedProxies> TrustedProxies::Parse(const std::vector<std::string>& networks) {
  TrustedProxies proxies;
  for (const absl::string_view network :
       absl::StrSplit(absl::StrJoin(networks, ","), ',', absl::SkipEmpty())) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(absl::StripAsciiWhitespace(network), absl::MaxSplits('/', 1));
    const std::optional<IpAddress> address = IpAddress::Parse(parts.first);
    const int width = absl::StrContains(parts.first, ':') ? 128 : 32;
    int bits = width;
    const bool bits_read =
        !absl::StrContains(network, '/') || absl::SimpleAtoi(parts.second, &bits);
    if (!address || !bits_read || bits < 0 || bits > width) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_address", "the trusted proxy \"",
                     Printable(network),
                     "\" is neither an IP address nor a network such as 10.0.0.0/8");
    }
    bits += 128 - width;
    proxies.networks_.push_back({address->Prefix(bits), bits});
  }
  return proxies;
}

bool TrustedProxies::Contains(const IpAddress& address) const {
  return std::ranges::any_of(networks_, [&](const Network& network) {
    return address.Prefix(network.bits) == network.prefix;
  });
}

IpAddress TrustedProxies::ClientOf(IpAddress peer, absl::string_view forwarded_for) const {
  // Each proxy appends whom it heard from, so all before the last trusted one's entry is hearsay.
  while (Contains(peer)) {
    const size_t comma = forwarded_for.rfind(',');
    const bool is_first = comma == absl::string_view::npos;
    const std::optional<IpAddress> hop = IpAddress::Parse(
        absl::StripAsciiWhitespace(forwarded_for.substr(is_first ? 0 : comma + 1)));
    if (!hop) break;
    peer = *hop;
    forwarded_for = forwarded_for.substr(0, is_first ? 0 : comma);
  }
  return peer;
}

}  // namespace darkforest
