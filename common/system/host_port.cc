#include "common/system/host_port.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/ip_address.h"

namespace darkforest {
namespace {

bool IsHostName(absl::string_view host) {
  return !host.empty() && std::ranges::all_of(host, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
  });
}

}  // namespace

absl::StatusOr<HostPort> HostPort::Parse(absl::string_view text,
                                         std::optional<uint16_t> default_port) {
  const auto invalid = [text](absl::string_view problem) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_address", "\"", Printable(text),
                   "\" ", problem, "; write HOST:PORT, such as 127.0.0.1:7410 or [::1]:7410");
  };
  if (absl::StrContains(text, "://")) return invalid("is a URL");

  absl::string_view host = absl::StripAsciiWhitespace(text);
  uint32_t port = default_port.value_or(0);
  if (const size_t colon = host.rfind(':'); colon != host.npos && !absl::EndsWith(host, "]")) {
    if (!absl::SimpleAtoi(host.substr(colon + 1), &port) || port > UINT16_MAX) {
      return invalid("has no port from 0 to 65535");
    }
    host = host.substr(0, colon);
  } else if (!default_port) {
    return invalid("has no port");
  }

  const bool valid = absl::ConsumePrefix(&host, "[")
                         ? absl::ConsumeSuffix(&host, "]") && IpAddress::Parse(host)
                         : IsHostName(host);
  if (!valid) return invalid("has no valid host");
  return HostPort{std::string(host), static_cast<uint16_t>(port)};
}

bool HostPort::IsLoopback() const {
  const std::optional<IpAddress> address = IpAddress::Parse(host);
  return address ? address->IsLoopback() : absl::EqualsIgnoreCase(host, "localhost");
}

bool HostPort::IsWildcard() const {
  return host == "0.0.0.0" || IpAddress::Parse(host) == IpAddress{};
}

std::string HostPort::ToString() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

}  // namespace darkforest
