#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/calls/call.h"
#include "services/registry/calls/season_directory.h"

// Which season a call is for.
namespace darkforest::registry {

// The season that the route names, else its token's, else the only one, else the only one that has
// not ended. Refuses with `unknown_season`, `ambiguous_season`, `wrong_season` or `token_in_use`.
absl::StatusOr<uint32_t> FindSeason(SeasonDirectory& seasons, const Route& route,
                                    const DispatcherOptions& options);

absl::StatusOr<v1::Identity> IdentifyToken(SeasonDirectory& seasons, const Bytes32& token_hash,
                                           const DispatcherOptions& options);

}  // namespace darkforest::registry
