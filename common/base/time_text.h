#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace darkforest {

// Reads a span such as "100ms", "1.5h", "1h30m", "4d" or "2 days", in any letter case. A number
// with no unit, other than 0, is ambiguous and refused, with `invalid_duration`.
absl::StatusOr<absl::Duration> ParseSpan(absl::string_view text);

// Writes a span exactly, to the millisecond, such as "4d", "1h30m" or "100ms".
std::string FormatSpan(absl::Duration span);

// Writes an instant in UTC, to the second, such as "2027-03-01T01:00:00Z".
std::string FormatInstant(absl::Time instant);

}  // namespace darkforest
