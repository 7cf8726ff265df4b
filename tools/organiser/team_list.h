#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

struct Team {
  std::string name;
  // Its cells under the other headers, such as an e-mail address.
  std::vector<std::string> details;
};

struct TeamList {
  std::vector<std::string> detail_headers;
  std::vector<Team> teams;
};

// Reads a table of teams as spreadsheets save it: UTF-8 with or without a byte-order mark, any line
// ends, commas, semicolons or tabs, empty rows, and a title above the header. The names are under
// `name_header` or, if that is empty, under a usual one such as "Team" or "Name", in any letter
// case. Refuses what is ambiguous, naming the line, and the same name twice.
absl::StatusOr<TeamList> ParseTeamList(absl::string_view text, absl::string_view name_header = "");

}  // namespace darkforest
