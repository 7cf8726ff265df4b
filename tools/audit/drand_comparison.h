#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/audit.pb.h"

namespace darkforest::audit {

// How many of the report's unproved values claim to be drand's.
uint64_t CountDrandValues(const v1::AuditReport& report);

// Looks each of those up at a relay, several at a time, and counts them as compared instead. It
// calls `on_value` after each, from any thread. Refuses with `wrong_beacon` if a value or its time
// differs, and fails if the relay does not give one.
absl::Status CompareWithDrand(absl::string_view relay_url, v1::AuditReport& report,
                              absl::FunctionRef<void()> on_value);

}  // namespace darkforest::audit
