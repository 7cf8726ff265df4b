#pragma once

#include <cstdint>

#include "absl/time/time.h"
#include "common/base/strong_type.h"

namespace darkforest::registry {

// A time as the rules count it, in whole Unix seconds. A span of seconds is a plain int64_t.
using Instant = StrongType<struct InstantTag, int64_t, int64_t>;
inline constexpr Instant kNoInstant;

inline Instant InstantOf(absl::Time time) { return Instant(absl::ToUnixSeconds(time)); }
inline absl::Time TimeOf(Instant instant) { return absl::FromUnixSeconds(instant.value()); }

}  // namespace darkforest::registry
