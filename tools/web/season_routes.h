#pragma once

#include <vector>

#include "clients/cpp/registry_client.h"
#include "common/rpc/metrics.h"
#include "tools/web/router.h"

namespace darkforest::web {

// Adds everything below /api/seasons. Each call goes to `registry` with the viewer's own token and
// address, so the registry decides what they may see and how often they may ask.
void AddSeasonRoutes(std::vector<Route>& routes, const RegistryClient& registry, Metrics& metrics);

}  // namespace darkforest::web
