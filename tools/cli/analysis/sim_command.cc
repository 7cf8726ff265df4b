#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/analysis/sim_table.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/progress_bar.h"
#include "tools/organiser/season_file.h"
#include "tools/pipes/bot_process.h"
#include "tools/program_sim/exec_programs.h"
#include "tools/sim/lineup.h"
#include "tools/sim/simulation.h"
#include "tools/sim/tally.h"

namespace darkforest::cli {
namespace {

class SimCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--bot BOT", &bots_, "A bot, with any count of seats; may be repeated")
        ->required();
    AddOption(app, "--matches N", &simulation_.matches, "How many matches to play");
    AddOption(app, "--only N", &only_, "Play just the match with this number");
    AddOption(app, "--seed S", &simulation_.seed,
              "The number that boards and shuffles are drawn from");
    AddOption(app, "--season FILE", &season_file_, "Play by this season file's [matches]");
    AddOption(app, "--map FILE", &map_file_, "Play on this map");
    AddOption(app, "--ticks N", &ticks_, "Play matches of this many ticks");
    AddOption(app, "--replays DIR", &replays_, "Keep each match there, as match-N.replay");
    AddOption(app, "--by-seat", &by_seat_, "Give each seat its own row");
    AddOption(app, "--per-match", &per_match_, "Print a line for each match, and not the means");
    AddOption(app, "--logs DIR", &logs_, "Keep there what each program prints");
    AddOption(app, "--verbose", &verbose_, "Show what each program prints");
    AddOption(app, "--bot-timeout SPAN", &simulation_.programs.patience,
              "How long a program may go without playing");
    AddOption(app, "--threads N", &simulation_.threads,
              "How many matches at once; 0 is one for each core, or just one with exec:");
    return {
        .summary = "Play many matches offline, and compare the bots",
        .details =
            "A bot is a house bot (idle, wanderer, gunner, gatherer or hunter), a bot folder, a "
            ".py file, pipe:COMMAND for a program that reads and prints lines, or exec:COMMAND for "
            "one that speaks gRPC. Programs run as you, with no sandbox.\n"
            "A count of seats goes after a name or a path, as in wanderer:9, or before any bot, as "
            "in '3:pipe:./bot'. One seed gives the same matches on any machine, with any number of "
            "threads.",
        .examples = {"darkforest sim --bot hunter --bot wanderer:9 --matches 1000",
                     "darkforest sim --bot ./mybot --bot wanderer:9 --logs logs",
                     "darkforest sim --bot '2:pipe:python3 mybot.py' --bot hunter:8"}};
  }

  absl::Status Run(Context& context) override {
    DF_RETURN_IF_ERROR(ReadOptions());
    Tally tally(RowNames());
    DF_RETURN_IF_ERROR(PlayInto(tally, context));
    v1::SimReport report = tally.Report();
    report.set_seed(simulation_.seed);
    if (!per_match_) context.Print(report, SimTable(report));
    return absl::OkStatus();
  }

  absl::Status ReadOptions() {
    const auto invalid = [](absl::string_view sentence) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_option", sentence);
    };
    if (simulation_.matches == 0) return invalid("--matches must be at least 1");
    if (only_ == 0U) return invalid("--only takes a match's number, from 1");
    if (simulation_.programs.patience <= absl::ZeroDuration()) {
      return invalid("--bot-timeout must be more than 0");
    }
    DF_ASSIGN_OR_RETURN(simulation_.lineup, ParseLineup(bots_));
    DF_ASSIGN_OR_RETURN(simulation_.settings, ReadMatchSettings(season_file_, map_file_));
    if (!season_file_.empty() && simulation_.settings.order() != v1::ORDER_SHUFFLED) {
      PrintNote(
          "That season runs chains in order of arrival, so its quickest bots act first. sim "
          "shuffles them, and cannot show that edge; matches.order = \"shuffled\" removes it.");
    }
    if (ticks_) simulation_.settings.set_ticks(*ticks_);
    if (only_) simulation_.matches = 1;
    simulation_.first = only_.value_or(1);
    simulation_.replays = replays_;
    simulation_.command = CommandToRepeat();
    simulation_.programs.logs = logs_;
    simulation_.programs.start_exec = ExecProgramStarter(simulation_.settings);
    if (verbose_) simulation_.programs.on_log = ShowLogLine;
    return absl::OkStatus();
  }

  // Has every option that decides what happens in a match.
  std::string CommandToRepeat() const {
    std::string command = "darkforest sim";
    for (const std::string& bot : bots_) absl::StrAppend(&command, " --bot ", ShellWord(bot));
    if (!season_file_.empty()) absl::StrAppend(&command, " --season ", ShellWord(season_file_));
    if (!map_file_.empty()) absl::StrAppend(&command, " --map ", ShellWord(map_file_));
    if (ticks_) absl::StrAppend(&command, " --ticks ", *ticks_);
    if (simulation_.programs.patience != ProgramOptions().patience) {
      absl::StrAppend(&command, " --bot-timeout ", FormatSpan(simulation_.programs.patience));
    }
    return absl::StrCat(command, " --seed ", simulation_.seed);
  }

  absl::Status PlayInto(Tally& tally, const Context& context) const {
    // A bar would be torn by the lines that are printed meanwhile.
    std::optional<ProgressBar> progress;
    if (!per_match_ && !verbose_) progress.emplace("matches", simulation_.matches);
    return Simulate(simulation_, [&](const SimulatedMatch& match) {
      tally.Add(match);
      if (progress) progress->Advance();
      if (!per_match_) return;
      const v1::SimMatch line = ReportOnMatch(match);
      context.PrintItem(line, DescribeSimMatch(line));
    });
  }

  std::vector<std::string> RowNames() const {
    std::vector<std::string> names = simulation_.lineup;
    for (size_t seat = 0; by_seat_ && seat < names.size(); ++seat) {
      absl::StrAppend(&names[seat], " in seat ", seat);
    }
    return names;
  }

  Simulation simulation_ = {.matches = 100};
  std::vector<std::string> bots_;
  std::string season_file_;
  std::string map_file_;
  std::optional<uint32_t> ticks_;
  std::string replays_;
  std::optional<uint32_t> only_;
  std::string logs_;
  bool by_seat_ = false;
  bool per_match_ = false;
  bool verbose_ = false;
};

}  // namespace

void AddSimCommand(CommandList& commands) { commands.Add<SimCommand>("sim"); }

}  // namespace darkforest::cli
