#pragma once

#include "absl/status/status.h"
#include "common/base/status.h"
#include "darkforest/v1/registry_service.pb.h"

namespace darkforest {

// Whether the caller who got this reply is shown results as they were at a freeze.
inline bool IsFrozenFor(const v1::GetSeasonResponse& reply) {
  return reply.season().frozen_at() != 0 && reply.caller_role() != v1::ROLE_ADMIN;
}

// The refusal for anyone but the admin who asks for what has happened since a freeze.
inline absl::Status ResultsAreFrozen() {
  return Refusal(absl::StatusCode::kFailedPrecondition, "results_frozen",
                 "results are frozen; this can be seen once the organiser has finalised them");
}

}  // namespace darkforest
