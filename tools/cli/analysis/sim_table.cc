#include "tools/cli/analysis/sim_table.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/wording/wording.h"
#include "services/match/engine/messages.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {
namespace {

std::string Percent(double share) { return absl::StrFormat("%.1f%%", 100 * share); }

std::string ThinkTime(double ms) {
  return absl::StrFormat("%.*f ms", ms < 1 ? 3 : (ms < 100 ? 1 : 0), ms);
}

std::vector<std::string> ProgramCells(const auto& bot) {
  if (!bot.has_program()) return std::vector<std::string>(4);
  const v1::ProgramReport& program = bot.program();
  const bool timed = program.has_median_think_ms();
  return {absl::StrCat(program.refused()), absl::StrCat(program.slow_ticks()),
          timed ? ThinkTime(program.median_think_ms()) : "",
          timed ? ThinkTime(program.worst_think_ms()) : ""};
}

std::string DescribeFirstRefusal(const auto& bot) {
  if (bot.program().refused() == 0) return "";
  return absl::StrCat("The first refusal of `", Printable(bot.name()), "` was in ",
                      bot.program().first_refusal(), ".\n");
}

std::string DescribeTrouble(const v1::TournamentReport::Entrant& bot) {
  if (bot.first_failure().empty()) return "";
  if (bot.failures() == 0) {
    return absl::StrCat("\n`", bot.name(), "` did not play. ", bot.first_failure(), "\n");
  }
  return absl::StrCat("\n`", bot.name(), "` failed in ",
                      Counted(bot.failures(), "match", "matches"),
                      bot.withdrawn() ? ", and was withdrawn for hanging" : "", ". First, ",
                      bot.first_failure(), "\n");
}

}  // namespace

std::string SimTable(const v1::SimReport& report) {
  const bool programs = std::ranges::any_of(report.bots(), &v1::BotReport::has_program);
  std::vector<std::string> headings = {"Bot", ">Seats", ">Points", "95%", ">Survival", ">Kills"};
  if (programs) headings.insert(headings.end(), {">Refused", ">Slow", ">Think", ">Worst"});
  headings.emplace_back("Died of");
  Table table(headings);
  std::string refusals;
  for (const v1::BotReport& bot : report.bots()) {
    std::vector<std::string> cells = {
        bot.name(),
        absl::StrCat(bot.seats()),
        absl::StrFormat("%.2f", bot.mean_points()),
        bot.has_margin() ? absl::StrFormat("±%.2f", bot.margin()) : "",
        Percent(bot.survival()),
        absl::StrFormat("%.2f", bot.mean_kills())};
    if (programs) std::ranges::move(ProgramCells(bot), std::back_inserter(cells));
    cells.push_back(absl::StrJoin(bot.deaths(), ", ", [](std::string* out, const auto& death) {
      absl::StrAppend(out, NameOf(death.cause()), " ", Percent(death.share()));
    }));
    table.AddCells(cells);
    refusals += DescribeFirstRefusal(bot);
  }
  return absl::StrCat("Means for one seat, over ", Counted(report.matches(), "match", "matches"),
                      " from seed ", report.seed(), ":\n", table.ToText(), refusals);
}

std::string TournamentTable(const v1::TournamentReport& report) {
  Table table({">Rank", "Bot", ">Rating", ">Estimate", ">Matches", ">Points", ">Failed", ">Refused",
               ">Slow", ">Think", ">Worst"});
  std::string refusals;
  std::string troubles;
  for (const v1::TournamentReport::Entrant& bot : report.bots()) {
    const auto if_ranked = [&](const auto&... parts) {
      return bot.rank() > 0 ? absl::StrCat(parts...) : "-";
    };
    std::vector<std::string> cells = {if_ranked(bot.rank()),
                                      bot.name(),
                                      if_ranked(bot.rating()),
                                      if_ranked(bot.estimate(), " ±", bot.uncertainty()),
                                      absl::StrCat(bot.matches()),
                                      absl::StrFormat("%.2f", bot.mean_points()),
                                      bot.has_program() ? absl::StrCat(bot.failures()) : ""};
    std::ranges::move(ProgramCells(bot), std::back_inserter(cells));
    table.AddCells(cells);
    refusals += DescribeFirstRefusal(bot);
    troubles += DescribeTrouble(bot);
  }
  return absl::StrCat("Ratings after ", Counted(report.rounds(), "round"), " from seed ",
                      report.seed(), ":\n", table.ToText(), refusals, troubles);
}

std::string DescribeSimMatch(const v1::SimMatch& match) {
  const auto points = [](std::string* out, const v1::SimMatch::Seat& seat) {
    absl::StrAppend(out, seat.points());
  };
  return absl::StrCat("match ", match.match(), ": ", Counted(match.ticks(), "tick"),
                      ", points by seat ", absl::StrJoin(match.seats(), " ", points));
}

void ShowLogLine(const LogSource& source, absl::string_view line) {
  PrintNote(absl::StrCat("match ", source.match, ", seat ", source.seat.value(), ": ",
                         Printable(absl::StrReplaceAll(line, {{"\t", "    "}}))));
}

}  // namespace darkforest::cli
