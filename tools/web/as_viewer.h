#pragma once

#include <type_traits>
#include <utility>

#include "clients/cpp/registry_client.h"
#include "common/base/status.h"
#include "tools/web/messages.h"
#include "tools/web/router.h"

namespace darkforest::web {

// Makes a route's handler of `handler(viewer, call)`. `viewer` calls `registry` with the viewer's
// own token and address, so the registry decides what they may see and how often they may ask.
template <typename Handler>
auto AsViewer(const RegistryClient& registry, Handler handler) {
  using Result = std::invoke_result_t<Handler, RegistryClient, Call>;
  return [registry, handler = std::move(handler)](const Call& call) -> Result {
    ClientOptions options = registry.options();
    DF_ASSIGN_OR_RETURN(options.token, TokenOf(call.request()));
    options.season = call.season;
    options.forwarded_for = call.request().peer;
    return handler(registry.With(std::move(options)), call);
  };
}

}  // namespace darkforest::web
