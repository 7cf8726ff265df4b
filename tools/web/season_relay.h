#pragma once

#include "clients/cpp/registry_client.h"
#include "tools/web/broadcast.h"

namespace darkforest::web {

// Relays the season in `registry`'s options until that is stopped. The events are "overview" and
// "chart", each whole and at most once a second, and "trouble", which says why nothing is coming.
//
// It looks at the head of the season's log and reads only the latest events, so its work grows
// neither with the number of viewers nor with how busy the season is.
void RelaySeason(const RegistryClient& registry, Broadcast& broadcast);

}  // namespace darkforest::web
