#include "common/game/roles.h"

#include "common/base/enum_word.h"
#include "common/base/status.h"

namespace darkforest {

absl::Status Caller::Permit(v1::Role holder) const {
  if (rule.role == kAnyone || rule.role == holder) return absl::OkStatus();
  if (holder == v1::ROLE_UNSPECIFIED) {
    return Refusal(absl::StatusCode::kUnauthenticated, "unknown_token", "this is no ",
                   EnumWord(rule.role),
                   "'s token here; check that it is for this server and season, and if it was "
                   "reset or revoked ask the organiser for a new one");
  }
  return Refusal(absl::StatusCode::kPermissionDenied, "wrong_role", rule.method, " takes the role ",
                 EnumWord(rule.role), ", and this token has the role ", EnumWord(holder),
                 "; call with the right one");
}

}  // namespace darkforest
