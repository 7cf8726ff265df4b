#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace darkforest {

// A proxy for HTTP requests, from the environment.
struct Proxy {
  // The one for a request to `host`, a name or an IP address without brackets. It follows curl's
  // variables, such as https_proxy and no_proxy. This machine is always reached directly, since a
  // proxy would see the request and then take it to a machine of its own.
  static std::optional<Proxy> For(absl::string_view scheme, absl::string_view host);

  // Names it for a message, without its password.
  std::string Describe() const;

  std::string variable;
  std::string url;
};

}  // namespace darkforest
