#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// What a bot's name starts with when the rest is a command line.
inline constexpr absl::string_view kExecPrefix = "exec:";

// The bot in each seat, from entries such as "hunter", "wanderer:9" and "exec:python3 mybot.py".
// A command is kept whole, and so takes no count. Refuses an unknown house bot with `unknown_bot`,
// and a bad count or too many seats with `invalid_lineup`.
absl::StatusOr<std::vector<std::string>> ParseLineup(const std::vector<std::string>& entries);

}  // namespace darkforest
