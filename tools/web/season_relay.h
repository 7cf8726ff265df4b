#pragma once

#include "clients/cpp/registry_client.h"
#include "tools/web/broadcast.h"
#include "tools/web/histories.h"

namespace darkforest::web {

// Relays the season in `registry`'s options until that is stopped. The events are "overview" and
// "history", each whole and at most once a second, and "trouble", which says why nothing is coming.
//
// It looks at the head of the season's log and reads only what is new, so its work grows neither
// with the number of viewers nor with the age of the season.
void RelaySeason(const RegistryClient& registry, Histories& histories, Broadcast& broadcast);

}  // namespace darkforest::web
