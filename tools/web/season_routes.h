#pragma once

#include <vector>

#include "clients/cpp/registry_client.h"
#include "common/rpc/metrics.h"
#include "tools/web/router.h"

namespace darkforest::web {

// Adds what anyone may watch of a season: its tables, its matches and their streams.
void AddSeasonRoutes(std::vector<Route>& routes, const RegistryClient& registry, Metrics& metrics);

}  // namespace darkforest::web
