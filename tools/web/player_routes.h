#pragma once

#include <vector>

#include "clients/cpp/registry_client.h"
#include "tools/web/router.h"

namespace darkforest::web {

// Adds what is about one player: showing them, joining, checking in, and their submitted bot.
void AddPlayerRoutes(std::vector<Route>& routes, const RegistryClient& registry);

}  // namespace darkforest::web
