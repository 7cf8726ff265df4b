#include "services/registry/rules/check_in_effect.h"

#include <algorithm>

namespace darkforest::registry {

CheckInEffect EffectOfCheckIn(const v1::CheckInSettings& settings, Instant deadline,
                              uint32_t early_streak, int32_t outcome, Instant now) {
  if (outcome == 0) return {.early_streak = early_streak, .out_cause = v1::OUT_CAUSE_ROLL};
  const int64_t grace = settings.grace_seconds();
  const int64_t swing = outcome * settings.outcome_unit_seconds();

  if (deadline - now <= grace) {
    const int64_t shift = settings.interval_seconds() + swing;
    if (deadline + shift <= now) return {.shift = grace, .deadline = now + grace};
    return {.shift = shift, .deadline = deadline + shift};
  }

  const uint32_t streak = early_streak + 1;
  const Instant moved = std::min(deadline + settings.interval_seconds() + swing * streak,
                                 now + settings.early_cap_seconds());
  if (moved <= now) return {.early_streak = streak, .out_cause = v1::OUT_CAUSE_DEBUFF};
  return {.shift = moved - deadline, .deadline = moved, .early_streak = streak};
}

}  // namespace darkforest::registry
