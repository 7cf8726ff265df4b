#include "tools/cli/frame/standings_table.h"

#include "absl/strings/str_format.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {
namespace {

Table RatingTable(const v1::ListStandingsResponse& standings) {
  Table table({">Rank", "Player", ">Rating", ">Estimate", ">Matches", ">Mean points"});
  for (const v1::Standing& line : standings.standings()) {
    const v1::Player& player = line.player();
    const v1::Rating& rating = player.rating();
    const bool is_rated = player.has_rating();
    table.AddRow(
        line.rank(), player.name(), is_rated ? absl::StrCat(rating.cautious()) : "unrated",
        is_rated ? absl::StrFormat("%d ± %3d", rating.estimate(), rating.uncertainty()) : "",
        player.matches(), absl::StrFormat("%.2f", player.mean_points()));
  }
  return table;
}

Table PointsTable(const v1::ListStandingsResponse& standings) {
  Table table({">Rank", "Player", ">Points", "Status"});
  for (const v1::Standing& line : standings.standings()) {
    const v1::Player& player = line.player();
    table.AddRow(line.rank(), player.name(), player.points(), DescribeStatus(player));
  }
  return table;
}

Table SurvivalTable(const v1::ListStandingsResponse& standings) {
  Table table({">Rank", "Player", ">Points", ">Survived", "Status"});
  for (const v1::Standing& line : standings.standings()) {
    const v1::Player& player = line.player();
    table.AddRow(line.rank(), player.name(), player.points(), RoughSpan(player.survived_seconds()),
                 DescribeStatus(player));
  }
  return table;
}

Table TableOfRanking(const v1::ListStandingsResponse& standings) {
  if (standings.ranking() == v1::RANKING_RATING) return RatingTable(standings);
  if (standings.ranking() == v1::RANKING_POINTS) return PointsTable(standings);
  return SurvivalTable(standings);
}

}  // namespace

std::string StandingsTable(const v1::ListStandingsResponse& standings) {
  if (standings.standings().empty()) return "No players.\n";
  const Table table = TableOfRanking(standings);
  const int64_t more = int64_t{standings.total()} - standings.standings_size();
  return table.ToText() + (more > 0 ? absl::StrCat("and ", more, " more\n") : "");
}

}  // namespace darkforest::cli
