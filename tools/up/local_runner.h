#pragma once

#include "clients/cpp/registry_client.h"

namespace darkforest {

// Waits until any season takes submissions, and is a runner from then until the client's stop is
// requested. While this machine cannot sandbox, it logs why and tries again now and then.
// `registry` has the runners' token.
void RunBotsWhenNeeded(const RegistryClient& registry);

}  // namespace darkforest
