#pragma once

#include <toml++/toml.h>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// Reads the bytes of a TOML file that a user wrote. A mistake of syntax is refused with `reason`,
// its line and column, and then the sentence `advice`.
absl::StatusOr<toml::table> ParseToml(absl::string_view bytes, absl::string_view reason,
                                      absl::string_view advice);

}  // namespace darkforest
