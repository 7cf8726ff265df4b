#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/wording/wording.h"
#include "services/match/engine/messages.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/progress_bar.h"
#include "tools/organiser/season_file.h"
#include "tools/program_sim/simulate_programs.h"
#include "tools/sim/lineup.h"
#include "tools/sim/simulation.h"
#include "tools/sim/tally.h"

namespace darkforest::cli {
namespace {

std::string Percent(double share) { return absl::StrFormat("%.1f%%", 100 * share); }

std::string SimTable(const v1::SimReport& report) {
  Table table({"Bot", ">Seats", ">Points", "95%", ">Survival", ">Kills", "Died of"});
  for (const v1::BotReport& bot : report.bots()) {
    std::vector<std::string> deaths;
    for (const v1::DeathShare& death : bot.deaths()) {
      deaths.push_back(absl::StrCat(NameOf(death.cause()), " ", Percent(death.share())));
    }
    table.AddRow(bot.name(), bot.seats(), absl::StrFormat("%.2f", bot.mean_points()),
                 bot.has_margin() ? absl::StrFormat("±%.2f", bot.margin()) : "",
                 Percent(bot.survival()), absl::StrFormat("%.2f", bot.mean_kills()),
                 absl::StrJoin(deaths, ", "));
  }
  return absl::StrCat("Means for one seat, over ", Counted(report.matches(), "match", "matches"),
                      " from seed ", report.seed(), ":\n", table.ToText());
}

class SimCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--bot NAME[:COUNT]", &bots_,
              "A bot, and how many seats it takes; may be repeated")
        ->required();
    AddOption(app, "--matches N", &simulation_.matches, "How many matches to play");
    AddOption(app, "--seed S", &simulation_.seed,
              "The number that boards and shuffles are drawn from");
    AddOption(app, "--season FILE", &season_file_, "Play by this season file's [matches]");
    AddOption(app, "--map FILE", &map_file_, "Play on this map");
    AddOption(app, "--ticks N", &ticks_, "Play matches of this many ticks");
    AddOption(app, "--replays DIR", &replays_, "Keep each match there, as match-N.replay");
    AddOption(app, "--by-seat", &by_seat_, "Give each seat its own row");
    AddOption(app, "--bot-timeout SPAN", &bot_timeout_,
              "How long a program may go without playing");
    AddOption(app, "--threads N", &simulation_.threads, "How many threads; 0 is one for each core");
    return {
        .summary = "Play many matches offline, and compare the bots",
        .details =
            "The house bots are idle, wanderer, gunner, gatherer and hunter. One seed gives "
            "the same results on any machine, with any number of threads.\n"
            "A bot named exec:COMMAND is your own program, run unchanged in a private "
            "lockstep season, which it finds in DARKFOREST_REGISTRY, DARKFOREST_SEASON and "
            "DARKFOREST_TOKEN.",
        .examples = {"darkforest sim --bot hunter --bot wanderer:9 --matches 1000",
                     "darkforest sim --bot 'exec:python3 mybot.py' --bot wanderer:9 --matches 20"}};
  }

  absl::Status Run(Context& context) override {
    if (simulation_.matches == 0) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_option",
                     "--matches must be at least 1");
    }
    DF_ASSIGN_OR_RETURN(simulation_.lineup, ParseLineup(bots_));
    DF_ASSIGN_OR_RETURN(simulation_.settings, ReadMatchSettings(season_file_, map_file_));
    if (ticks_) simulation_.settings.set_ticks(*ticks_);
    simulation_.replays = replays_;

    Tally tally(RowNames());
    DF_RETURN_IF_ERROR(PlayInto(tally));
    v1::SimReport report = tally.Report();
    report.set_seed(simulation_.seed);
    context.Print(report, SimTable(report));
    return absl::OkStatus();
  }

  absl::Status PlayInto(Tally& tally) const {
    ProgressBar progress("matches", simulation_.matches);
    const auto count = [&](const v1::MatchResult& result) {
      tally.Add(result);
      progress.Advance();
    };
    if (HasPrograms(simulation_)) return SimulatePrograms(simulation_, bot_timeout_, count);
    return Simulate(simulation_, [&](const SimulatedMatch& match) { count(match.result); });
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
  absl::Duration bot_timeout_ = absl::Seconds(15);
  bool by_seat_ = false;
};

}  // namespace

void AddSimCommand(CommandList& commands) { commands.Add<SimCommand>("sim"); }

}  // namespace darkforest::cli
