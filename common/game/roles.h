#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "darkforest/v1/events.pb.h"

namespace darkforest {

// The role of an RPC that is open to all.
inline constexpr v1::Role kAnyone = v1::ROLE_UNSPECIFIED;

// Who may call one RPC. It is given where the RPC is registered with its server.
struct AccessRule {
  // As "Service.Method". The text lasts as long as the process.
  absl::string_view method;
  v1::Role role = kAnyone;
};

// Who made a call.
//
// Before a handler runs, the server has refused a missing or malformed token where the method takes
// a role, and every token but the right one where that role is admin or host. Only the service
// knows the tokens of a season: it looks `token_hash` up and asks Permit.
struct Caller {
  // OK if the holder of `holder` may make this call. ROLE_UNSPECIFIED stands for a token that
  // nobody holds. Refuses with `unknown_token` or `wrong_role`.
  absl::Status Permit(v1::Role holder) const;

  AccessRule rule;
  // Of the bearer token, if one was sent.
  std::optional<Bytes32> token_hash;
  // Admin or host if the token is that one; otherwise unspecified.
  v1::Role role = v1::ROLE_UNSPECIFIED;
};

}  // namespace darkforest
