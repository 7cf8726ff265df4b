#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/analysis/sim_options.h"
#include "tools/cli/analysis/sim_table.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/progress_bar.h"
#include "tools/compare/comparison.h"
#include "tools/sim/lineup.h"

namespace darkforest::cli {
namespace {

std::string DescribeVerdict(const v1::Comparison& comparison) {
  const std::string gap = absl::StrCat(
      absl::StrFormat("%+.2f points a match", comparison.difference()),
      comparison.has_margin() ? absl::StrFormat(", ±%.2f at 95%%", comparison.margin()) : "");
  const std::string name = Printable(comparison.means().bots(0).name());
  switch (comparison.verdict()) {
    case v1::Comparison::VERDICT_BETTER:
      return absl::StrCat(name, " is better: ", gap, ".");
    case v1::Comparison::VERDICT_WORSE:
      return absl::StrCat(name, " is worse: ", gap, ".");
    case v1::Comparison::VERDICT_SAME:
      return "The two had the same score in every match.";
    default:
      return absl::StrCat("No clear difference: ", gap, ". More --matches can find a smaller one.");
  }
}

std::string DescribeComparison(const v1::Comparison& comparison) {
  std::string text = absl::StrCat(SimTable(comparison.means()), "\n", DescribeVerdict(comparison));
  if (!comparison.worst().empty()) {
    absl::StrAppend(&text, "\n\nWhere ", Printable(comparison.means().bots(0).name()),
                    " did worst. Add --replays DIR to keep a match:");
  }
  for (const v1::Comparison::Loss& loss : comparison.worst()) {
    absl::StrAppend(&text, "\n  ", loss.command(), "  # ", loss.new_points(), " to ",
                    loss.old_points());
  }
  return text;
}

absl::StatusOr<std::string> ParseOneBot(const std::string& entry) {
  DF_ASSIGN_OR_RETURN(const std::vector<std::string> seats, ParseLineupEntry(entry));
  if (seats.size() == 1) return seats.front();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_lineup",
                 "NEW and OLD take one seat, so leave the count out of \"", Printable(entry), "\"");
}

class CompareCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "NEW", &new_, "The bot to judge, named as for `sim`")->required();
    AddOption(app, "OLD", &old_, "The bot to judge it by")->required();
    AddOption(app, "--against BOT", &against_,
              absl::StrCat("An opponent, with any count of seats; may be repeated (default: ",
                           absl::StrJoin(usual_opponents_, " "), ")"));
    options_.AddTo(app, "The most matches for each bot to play");
    return {.summary = "Find out whether a bot's new version is better",
            .details =
                "The two take turns in the same seat, on the same boards and against the same "
                "opponents. It stops once the difference in points is clear, and finds one "
                "between equal bots in under 5% of runs. Programs run as you, unless you give "
                "--sandbox.",
            .examples = {"darkforest compare mybot/ old/",
                         "darkforest compare new.py old.py --against hunter:9 --matches 5000"}};
  }

  absl::Status Run(Context& context) override {
    DF_RETURN_IF_ERROR(ParseOneBot(new_).status());
    DF_ASSIGN_OR_RETURN(const std::string old_bot, ParseOneBot(old_));
    std::vector<std::string> entries = against_.empty() ? usual_opponents_ : against_;
    entries.insert(entries.begin(), new_);
    DF_ASSIGN_OR_RETURN(Simulation simulation, options_.Read());
    DF_ASSIGN_OR_RETURN(simulation.lineup, ParseLineup(entries));

    std::optional<ProgressBar> progress;
    if (!options_.verbose()) progress.emplace("pairs at most", simulation.matches);
    const auto advance = [&] {
      if (progress) progress->Advance();
    };
    DF_ASSIGN_OR_RETURN(const v1::Comparison comparison, CompareBots(simulation, old_bot, advance));
    progress.reset();
    context.Print(comparison, DescribeComparison(comparison));
    return absl::OkStatus();
  }

  const std::vector<std::string> usual_opponents_ = {"wanderer:3", "gunner:3", "gatherer:2",
                                                     "hunter"};
  std::string new_;
  std::string old_;
  std::vector<std::string> against_;
  SimOptions options_{/*matches=*/2000};
};

}  // namespace

void AddCompareCommand(CommandList& commands) { commands.Add<CompareCommand>("compare"); }

}  // namespace darkforest::cli
