#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/analysis/sim_options.h"
#include "tools/cli/analysis/sim_table.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/progress_bar.h"
#include "tools/compare/tournament.h"
#include "tools/pipes/bot_folder.h"
#include "tools/sim/lineup.h"
#include "tools/sim/simulation.h"
#include "tools/sim/tally.h"

namespace darkforest::cli {
namespace {

void PrintMatch(const SimulatedMatch& match, const Context& context) {
  const v1::SimMatch line = ReportOnMatch(match);
  context.PrintItem(line, DescribeSimMatch(line));
}

class SimCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "BOT", &unflagged_bots_, "More bots, as for --bot");
    AddOption(app, "--bot BOT", &bots_, "A bot, with any count of seats; may be repeated");
    AddOption(app, "--seats N", &seats_, "Rank any number of bots, in matches of up to this many");
    options_.AddTo(app, "How many matches each bot plays");
    AddOption(app, "--only N", &only_, "Play just the match with this number");
    AddOption(app, "--replays DIR", &replays_, "Keep each match there, as match-N.replay");
    AddOption(app, "--by-seat", &by_seat_, "Give each seat its own row");
    AddOption(app, "--per-match", &per_match_, "Print a line for each match, and not the means");
    return {
        .summary = "Play many matches offline, and compare the bots",
        .details =
            "A bot is a house bot (idle, wanderer, gunner, gatherer or hunter), a bot folder, a "
            ".py file, pipe:COMMAND for a program that reads and prints lines, or exec:COMMAND for "
            "one that speaks gRPC. Programs run as you, unless you give --sandbox or they are "
            "other "
            "people's, from `submissions --download`.\n"
            "A count of seats goes after a name or a path, as in wanderer:9, or before any bot, as "
            "in '3:pipe:./bot'. One seed gives the same matches on any machine, with any number of "
            "threads.",
        .examples = {"darkforest sim --bot hunter --bot wanderer:9 --matches 1000",
                     "darkforest sim --bot ./mybot --bot wanderer:9 --logs logs",
                     "darkforest sim --bot '2:pipe:python3 mybot.py' --bot hunter:8",
                     "darkforest sim --sandbox --seats 10 students/*/"}};
  }

  absl::Status Run(Context& context) override {
    DF_RETURN_IF_ERROR(ReadOptions());
    if (seats_) return RunTournament(context);
    Tally tally(RowNames());
    DF_RETURN_IF_ERROR(PlayInto(tally, context));
    v1::SimReport report = tally.Report();
    report.set_seed(simulation_.seed);
    if (!per_match_) context.Print(report, SimTable(report));
    return absl::OkStatus();
  }

  absl::Status ReadOptions() {
    bots_.insert(bots_.end(), unflagged_bots_.begin(), unflagged_bots_.end());
    if (bots_.empty()) return InvalidSimOption("name the bots, as in --bot hunter --bot gunner:9");
    if (only_ == 0U) return InvalidSimOption("--only takes a match's number, from 1");
    if (seats_ && (*seats_ < 2 || *seats_ > limits::kSeats)) {
      return InvalidSimOption(absl::StrCat("--seats must be from 2 to ", limits::kSeats));
    }
    if (seats_ && (only_ || by_seat_)) {
      return InvalidSimOption(
          "--seats seats the bots anew each round, so it takes neither --only nor --by-seat");
    }
    DF_ASSIGN_OR_RETURN(simulation_, options_.Read());
    DF_ASSIGN_OR_RETURN(simulation_.lineup, seats_ ? ParseField(bots_) : ParseLineup(bots_));
    if (only_) simulation_.matches = 1;
    simulation_.first = only_.value_or(1);
    simulation_.replays = replays_;
    return absl::OkStatus();
  }

  absl::Status RunTournament(const Context& context) const {
    const auto is_trusted = [](const std::string& bot) {
      return IsProgram(bot) && !NeedsSandbox(bot);
    };
    if (!simulation_.programs.sandbox && std::ranges::any_of(simulation_.lineup, is_trusted)) {
      PrintNote(
          "These bots and their builds run unsandboxed: they can do whatever you can. --sandbox "
          "confines them.");
    }
    std::optional<ProgressBar> progress;
    if (ShowsProgress()) progress.emplace("rounds", simulation_.matches);
    uint32_t last_round = 0;
    const auto follow = [&](const SimulatedMatch& match, uint32_t round) {
      if (progress) progress->Advance(round - std::exchange(last_round, round));
      if (per_match_) PrintMatch(match, context);
    };
    DF_ASSIGN_OR_RETURN(v1::TournamentReport report, PlayTournament(simulation_, *seats_, follow));
    progress.reset();
    for (v1::TournamentReport::Entrant& bot : *report.mutable_bots()) {
      bot.set_first_failure(PrintableLines(bot.first_failure()));
    }
    if (per_match_) {
      // The lines do not say who failed.
      PrintNote(TournamentTable(report));
    } else {
      context.Print(report, TournamentTable(report));
    }
    return absl::OkStatus();
  }

  // A bar would be torn by the lines that are printed meanwhile.
  bool ShowsProgress() const { return !per_match_ && !options_.verbose(); }

  absl::Status PlayInto(Tally& tally, const Context& context) const {
    std::optional<ProgressBar> progress;
    if (ShowsProgress()) progress.emplace("matches", simulation_.matches);
    return Simulate(simulation_, [&](const SimulatedMatch& match) {
      tally.Add(match);
      if (progress) progress->Advance();
      if (per_match_) PrintMatch(match, context);
    });
  }

  std::vector<std::string> RowNames() const {
    std::vector<std::string> names = simulation_.lineup;
    for (size_t seat = 0; by_seat_ && seat < names.size(); ++seat) {
      absl::StrAppend(&names[seat], " in seat ", seat);
    }
    return names;
  }

  SimOptions options_{/*matches=*/100};
  std::vector<std::string> bots_;
  std::vector<std::string> unflagged_bots_;
  std::optional<uint32_t> seats_;
  std::optional<uint32_t> only_;
  std::string replays_;
  bool by_seat_ = false;
  bool per_match_ = false;
  Simulation simulation_;
};

}  // namespace

void AddSimCommand(CommandList& commands) { commands.Add<SimCommand>("sim"); }

}  // namespace darkforest::cli
