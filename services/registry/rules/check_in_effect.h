#pragma once

#include <cstdint>

#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/settings.pb.h"
#include "services/registry/rules/instant.h"

namespace darkforest::registry {

// What a check-in does to its player. If it puts them out, there is no shift or deadline.
struct CheckInEffect {
  int64_t shift = 0;
  Instant deadline;
  uint32_t early_streak = 0;
  v1::OutCause out_cause = v1::OUT_CAUSE_UNSPECIFIED;
};

// For an active player with this deadline and early streak, who rolls `outcome` at `now`.
CheckInEffect EffectOfCheckIn(const v1::CheckInSettings& settings, Instant deadline,
                              uint32_t early_streak, int32_t outcome, Instant now);

}  // namespace darkforest::registry
