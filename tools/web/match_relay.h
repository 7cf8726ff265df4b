#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "tools/web/broadcast.h"
#include "tools/web/relays.h"

// In each of these, `registry` has the season in its options.
namespace darkforest::web {

// Refuses with `unknown_match` if there is none of that number.
absl::StatusOr<v1::Match> FindMatch(const RegistryClient& registry, uint32_t number);

// Relays one Watch stream, also across a change of host, until the match is over or `registry` is
// stopped. The events are "opened", then "frame" or "progress", and at last "ended" with the Match.
// "trouble" says why nothing is coming.
//
// A restricted topic is watched with the token of one of its viewers. Every viewer's token is
// checked again as the match goes on, so that revoking it ends their stream.
void RelayMatch(const RegistryClient& registry, const Topic& topic, Broadcast& broadcast);

}  // namespace darkforest::web
