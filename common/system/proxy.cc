#include "common/system/proxy.h"

#include <cstdlib>
#include <initializer_list>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/system/host_port.h"
#include "common/system/ip_address.h"

namespace darkforest {
namespace {

std::optional<Proxy> FirstSetOf(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return Proxy{variable, value};
  }
  return std::nullopt;
}

bool IsInDomain(absl::string_view host, absl::string_view domain) {
  domain = absl::StripSuffix(absl::StripPrefix(domain, "."), ".");
  return absl::EndsWithIgnoreCase(absl::StrCat(".", absl::StripSuffix(host, ".")),
                                  absl::StrCat(".", domain));
}

bool IsExempt(absl::string_view host) {
  const HostPort place{std::string(host)};
  if (place.IsLoopback() || place.IsWildcard() || IsInDomain(host, "localhost")) return true;
  const std::optional<IpAddress> address = IpAddress::Parse(host);
  const std::string list = FirstSetOf({"no_proxy", "NO_PROXY"}).value_or(Proxy{}).url;
  for (const absl::string_view entry : absl::StrSplit(list, absl::ByAnyChar(", "))) {
    if (entry == "*") return true;
    const auto network = TrustedProxies::Parse({std::string(entry)});
    if (address ? network.ok() && network->Contains(*address) : IsInDomain(host, entry)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Proxy> Proxy::For(absl::string_view scheme, absl::string_view host) {
  if (IsExempt(host)) return std::nullopt;
  // HTTP_PROXY is left out, as curl does, since a CGI request can set it.
  return scheme == "https" ? FirstSetOf({"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"})
                           : FirstSetOf({"http_proxy", "all_proxy", "ALL_PROXY"});
}

std::string Proxy::Describe() const {
  const size_t at = url.rfind('@');
  return absl::StrCat("the proxy ", Printable(at == std::string::npos ? url : url.substr(at + 1)),
                      ", which ", variable, " names");
}

}  // namespace darkforest
