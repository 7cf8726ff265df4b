#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// `text` as a player's, season's or token's name: without surrounding spaces, and in Unicode's
// composed form. Refuses with `invalid_name` unless that leaves 1 to 64 characters, of which one is
// visible and none is a control character or changes the direction of text.
absl::StatusOr<std::string> CleanName(absl::string_view text);

// What names are compared by, so that two that differ only in letter case, width or
// invisible characters are the same.
std::string NameKey(absl::string_view name);

// What a search looks in and for: a NameKey without its accents, so that "ecole" finds "École".
std::string SearchKey(absl::string_view name_key);

}  // namespace darkforest
