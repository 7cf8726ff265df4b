#pragma once

#include <string>

#include "absl/strings/string_view.h"

// What the header of a sign-up sheet's column says about it.
namespace darkforest {

// What headers are compared by, so that letter case, spaces and light punctuation do not count.
std::string HeaderKey(absl::string_view header);

// Whether it asks for a team's name and nothing else, as "Team", "Team Name (max 20 chars)" and
// "What is your team called?" do, and "Team captain's name" does not.
bool HeadsTeamNames(absl::string_view header);

// Whether it asks for a name that may be a person's, as "Name" and "Username" do.
bool HeadsAnyNames(absl::string_view header);

}  // namespace darkforest
