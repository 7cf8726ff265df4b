#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/admin_service.pb.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/season_transaction.h"

// Listing and revoking invites.
namespace darkforest::registry {

// In the order of their ids.
absl::StatusOr<v1::ListInvitesResponse> ListInvites(const Season& season,
                                                    const v1::ListInvitesRequest& request);

// Which invites they were is secret, so the audit has only their number.
Decision DecideInviteRevocation(const Season& season, uint32_t count, absl::string_view reason);

// Returns how many it revoked, which is 0 for a retry. Refuses with `unknown_invite` or
// `invite_used`.
absl::StatusOr<uint32_t> RevokeInvites(SeasonTransaction& txn,
                                       const v1::RevokeInvitesRequest& request);

}  // namespace darkforest::registry
