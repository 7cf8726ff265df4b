#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/base/enum_word.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/wording/ctftime.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/freeze_note.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/standings_table.h"
#include "tools/cli/spectator/commands.h"
#include "tools/organiser/csv.h"

namespace darkforest::cli {
namespace {

void AddRatingCells(const v1::Player& player, std::vector<std::string>& cells) {
  const v1::Rating& rating = player.rating();
  for (const int64_t number :
       {int64_t{rating.cautious()}, int64_t{rating.estimate()}, int64_t{rating.uncertainty()}}) {
    cells.push_back(player.has_rating() ? absl::StrCat(number) : "");
  }
  cells.push_back(absl::StrCat(player.matches()));
  cells.push_back(absl::StrFormat("%.2f", player.mean_points()));
}

std::string StandingsCsv(const v1::ListStandingsResponse& standings, bool for_excel) {
  const CsvStyle style = for_excel ? kExcelCsv : CsvStyle();
  const bool by_rating = standings.ranking() == v1::RANKING_RATING;
  // Programs read plain CSV, so only the sheet for people leaves out a column that means nothing.
  const bool hides_survival = for_excel && standings.ranking() != v1::RANKING_SURVIVAL;
  const auto row = [&](std::vector<std::string> cells) {
    constexpr int kSurvivalColumn = 3;
    if (hides_survival) cells.erase(cells.begin() + kSurvivalColumn);
    return CsvRow(cells, style);
  };
  std::vector<std::string> cells = {"rank",   "name",   "points", "survived_seconds",
                                    "status", "address"};
  if (by_rating) {
    cells.insert(cells.end(), {"rating", "estimate", "uncertainty", "matches", "mean_points"});
  }
  std::string csv = CsvStart(style) + row(cells);
  for (const v1::Standing& line : standings.standings()) {
    const v1::Player& player = line.player();
    cells = {absl::StrCat(line.rank()),
             for_excel ? ExcelText(player.name()) : player.name(),
             absl::StrCat(player.points()),
             absl::StrCat(player.survived_seconds()),
             player.active() ? "active" : EnumWord(player.out_cause()),
             player.address()};
    if (by_rating) AddRatingCells(player, cells);
    csv += row(cells);
  }
  return csv;
}

class StandingsCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--format FORMAT", &format_, "How to print them",
              {"table", "csv", "excel", "json", "ctftime"});
    AddOption(app, "--by RANKING", &by_, "What to rank by", {"points", "rating", "survival"});
    AddOption(app, "--search TEXT", &search_, "Only names that contain this");
    AddOption(app, "--limit N", &limit_, "Only the best N");
    return {.summary = "Show the players, best first",
            .details =
                "An arena_only season ranks by points or by rating, and the others by survival. A "
                "rating is the estimate of a bot's skill, less three times its uncertainty.",
            .examples = {"darkforest standings --by points",
                         "darkforest standings --format ctftime > scoreboard.json"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    v1::ListStandingsRequest request;
    if (v1::Ranking by{}; v1::Ranking_Parse("RANKING_" + absl::AsciiStrToUpper(by_), &by)) {
      request.set_ranking(by);
    }
    request.set_search(Printable(search_));
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Viewer());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse before, registry.GetSeason());
    DF_RETURN_IF_ERROR(NoteAnyFreeze(registry));
    DF_ASSIGN_OR_RETURN(const auto standings, registry.AllStandings(request, limit_));
    if (format_ == "ctftime") {
      PrintLines(CtftimeFeed(standings));
    } else if (format_ == "json" || context.json()) {
      PrintLines(ToJson(standings, JsonLayout::kIndented));
    } else if (format_ == "table") {
      PrintLines(StandingsTable(standings));
    } else {
      PrintLines(StandingsCsv(standings, format_ == "excel"));
    }
    if (IsProvisional(before.season())) {
      // What a program reads stays as it is.
      const auto print = format_ == "table" && !context.json() ? PrintLines : PrintNote;
      print("These results are provisional until the organiser finalises the season.");
    }
    return absl::OkStatus();
  }

  std::string format_ = "table";
  std::string by_;
  std::string search_;
  uint32_t limit_ = 0;
};

}  // namespace

void AddStandingsCommand(CommandList& commands) { commands.Add<StandingsCommand>("standings"); }

}  // namespace darkforest::cli
