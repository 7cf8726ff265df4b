#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "services/registry/rules/season.h"

// What a name must be to come into use, beyond what the decisions ask. Commands check this and
// decisions do not, so that an audit with another version of ICU gives the same verdict, and names
// that are already stored stay. Each `name` has been through CleanName.
namespace darkforest::registry {

// Refuses a name that draws nothing with `invalid_name`, and one that is or looks like that of a
// player other than `owner` with `name_taken`.
absl::Status CheckUnlikePlayers(const Season& season, absl::string_view name,
                                PlayerNumber owner = kNobody);

// The same, and also refuses one that is or looks like an unused invite's.
absl::Status CheckNewName(const Season& season, absl::string_view name,
                          PlayerNumber owner = kNobody);

}  // namespace darkforest::registry
