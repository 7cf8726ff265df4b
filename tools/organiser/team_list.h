#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "tools/organiser/csv.h"

namespace darkforest {

struct Team {
  std::string name;
  // Its cells under the other headers, such as an e-mail address.
  std::vector<std::string> details;
};

struct TeamList {
  std::vector<std::string> detail_headers;
  std::vector<Team> teams;
  // The header that the names stood under.
  std::string name_header;
  CsvStyle style;
};

// Reads a table of teams as spreadsheets save it: UTF-8 with or without a byte-order mark, any line
// ends, commas, semicolons or tabs, empty rows, and a title above the header. The names are under
// `name_header` or, if that is empty, under one that asks for a team's name. A header that may be
// over people's names, such as "Name", counts only if there is no other. Refuses what is ambiguous,
// naming the line, and names that are the same or look alike, naming them all.
absl::StatusOr<TeamList> ParseTeamList(absl::string_view text, absl::string_view name_header = "");

}  // namespace darkforest
