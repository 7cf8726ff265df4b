#pragma once

#include <cstdint>

#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest::registry {

// What a check-in does to its player. If it puts them out, the shift and deadline are 0.
struct CheckInEffect {
  int64_t shift = 0;
  int64_t deadline = 0;
  uint32_t early_streak = 0;
  v1::OutCause out_cause = v1::OUT_CAUSE_UNSPECIFIED;
};

// For an active player with this deadline and early streak, who rolls `outcome` at `now`.
CheckInEffect EffectOfCheckIn(const v1::CheckInSettings& settings, int64_t deadline,
                              uint32_t early_streak, int32_t outcome, int64_t now);

}  // namespace darkforest::registry
