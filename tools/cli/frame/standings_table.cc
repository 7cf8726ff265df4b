#include "tools/cli/frame/standings_table.h"

#include "common/wording/wording.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {

std::string StandingsTable(const v1::ListStandingsResponse& standings) {
  if (standings.standings().empty()) return "No players.\n";
  Table table({">Rank", "Player", ">Points", ">Survived", "Status"});
  for (const v1::Standing& line : standings.standings()) {
    const v1::Player& player = line.player();
    table.AddRow(line.rank(), player.name(), player.points(), RoughSpan(player.survived_seconds()),
                 DescribeStatus(player));
  }
  const int64_t more = int64_t{standings.total()} - standings.standings_size();
  return table.ToText() + (more > 0 ? absl::StrCat("and ", more, " more\n") : "");
}

}  // namespace darkforest::cli
