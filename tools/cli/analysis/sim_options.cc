#include "tools/cli/analysis/sim_options.h"

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/game/settings.h"
#include "tools/cli/analysis/sim_table.h"
#include "tools/cli/frame/output.h"
#include "tools/organiser/season_file.h"
#include "tools/pipes/bot_process.h"
#include "tools/program_sim/exec_programs.h"
#include "tools/sandbox/sandbox.h"

namespace darkforest::cli {

void SimOptions::AddTo(CLI::App& app, const std::string& matches_help) {
  AddOption(app, "--matches N", &simulation_.matches, matches_help);
  AddOption(app, "--seed S", &simulation_.seed,
            "The number that boards and shuffles are drawn from");
  AddOption(app, "--season FILE", &season_file_, "Play by this season file's [matches]");
  AddOption(app, "--map FILE", &map_file_, "Play on this map");
  AddOption(app, "--ticks N", &ticks_, "Play matches of this many ticks");
  AddOption(app, "--logs DIR", &logs_, "Keep there what each program prints");
  AddOption(app, "--verbose", &verbose_, "Show what each program prints");
  AddOption(app, "--bot-timeout SPAN", &simulation_.programs.patience,
            "How long a program may go without playing");
  AddOption(app, "--sandbox", &sandbox_,
            "Build and run programs as a contest does, under the limits of --season");
  AddOption(app, "--threads N", &simulation_.threads,
            "How many matches at once; 0 is one for each core, or just one with exec:");
}

absl::StatusOr<Simulation> SimOptions::Read() const {
  if (simulation_.matches == 0) return InvalidSimOption("--matches must be at least 1");
  if (simulation_.programs.patience <= absl::ZeroDuration()) {
    return InvalidSimOption("--bot-timeout must be more than 0");
  }
  Simulation simulation = simulation_;
  DF_ASSIGN_OR_RETURN(simulation.settings, ReadMatchSettings(season_file_, map_file_));
  if (simulation.settings.order() == v1::ORDER_ARRIVAL) {
    PrintNote(
        "That season runs chains in order of arrival, so its quickest bots act first. sim "
        "shuffles them, and cannot show that edge; matches.order = \"shuffled\" removes it.");
  }
  if (ticks_) simulation.settings.set_ticks(*ticks_);
  simulation.flags = FlagsToRepeat();
  simulation.programs.logs = logs_;
  simulation.programs.start_exec = ExecProgramStarter(simulation.settings);
  if (verbose_) simulation.programs.on_log = ShowLogLine;
  GivenSettings given;
  if (!season_file_.empty()) {
    DF_ASSIGN_OR_RETURN(given, ReadGivenSettings(season_file_, absl::UnixEpoch()));
  }
  simulation.programs.limits = LimitsOnBots(given.settings);
  if (sandbox_) DF_RETURN_IF_ERROR(OpenSandbox(simulation.programs));
  return simulation;
}

absl::Status SimOptions::OpenSandbox(ProgramOptions& programs) const {
  if (programs.patience != ProgramOptions().patience) {
    return InvalidSimOption("--sandbox goes by a season's limits, so it takes no --bot-timeout");
  }
  DF_ASSIGN_OR_RETURN(programs.sandbox, Sandbox::Open());
  return absl::OkStatus();
}

std::string SimOptions::FlagsToRepeat() const {
  std::string flags;
  if (!season_file_.empty()) absl::StrAppend(&flags, " --season ", ShellWord(season_file_));
  if (!map_file_.empty()) absl::StrAppend(&flags, " --map ", ShellWord(map_file_));
  if (sandbox_) flags += " --sandbox";
  if (ticks_) absl::StrAppend(&flags, " --ticks ", *ticks_);
  if (simulation_.programs.patience != ProgramOptions().patience) {
    absl::StrAppend(&flags, " --bot-timeout ", FormatSpan(simulation_.programs.patience));
  }
  return flags;
}

absl::Status InvalidSimOption(absl::string_view sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_option", sentence);
}

}  // namespace darkforest::cli
