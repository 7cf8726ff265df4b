#pragma once

#include <cstdint>
#include <map>

#include "absl/status/statusor.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/ledger/call.h"
#include "services/registry/ledger/keeper.h"

// Which season a call is for.
namespace darkforest::registry {

using Keepers = std::map<uint32_t, Keeper>;

// The season that the route names, else its token's, else the only one, else the only one that has
// not ended. Refuses with `unknown_season`, `ambiguous_season`, `wrong_season` or `token_in_use`.
absl::StatusOr<Keeper*> FindKeeper(Keepers& keepers, const Route& route,
                                   const LedgerOptions& options);

// The season in which someone holds the token; null if there is none. Fails if it might be one that
// cannot be read just now.
absl::StatusOr<Keeper*> FindKeeperOfToken(Keepers& keepers, const Bytes32& token_hash);

absl::StatusOr<v1::Identity> IdentifyToken(Keepers& keepers, const Bytes32& token_hash,
                                           const LedgerOptions& options);

}  // namespace darkforest::registry
