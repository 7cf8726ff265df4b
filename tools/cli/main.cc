#include "tools/cli/analysis/commands.h"
#include "tools/cli/frame/program.h"
#include "tools/cli/operating/commands.h"
#include "tools/cli/organiser/commands.h"
#include "tools/cli/player/commands.h"
#include "tools/cli/spectator/commands.h"

namespace darkforest::cli {
namespace {

CommandList AllCommands() {
  CommandList commands;

  commands.StartSection("Start here");
  AddUpCommand(commands);

  commands.StartSection("Take part");
  AddPlayerCommands(commands);
  AddSubmitCommand(commands);
  AddSubmissionCommands(commands);
  AddBotCommand(commands);
  AddPlayCommand(commands);

  commands.StartSection("Follow a season");
  AddStandingsCommand(commands);
  AddHistoryCommands(commands);
  AddWebCommands(commands);
  AddAuditCommands(commands);

  commands.StartSection("Write a bot");
  AddNewCommand(commands);
  AddSimCommand(commands);
  AddCompareCommand(commands);
  commands.AddGroup("replay", "Fetch, check, study and prune the replays of matches");
  AddReplayGetCommand(commands);
  AddReplayFileCommands(commands);
  AddReplayShowCommand(commands);
  commands.AddGroup("map", "Check and generate maps");
  AddMapCommands(commands);

  commands.StartSection("Organise");
  commands.AddGroup("season", "Create, show and change seasons");
  AddSeasonSetupCommands(commands);
  AddSeasonViewCommands(commands);
  AddForecastCommand(commands);
  AddSeasonControlCommands(commands);
  commands.AddGroup("invite", "Invite players");
  AddInviteCommand(commands);
  AddInviteUpkeepCommands(commands);
  commands.AddGroup("token", "Issue, revoke and reset tokens");
  AddTokenCommands(commands);
  AddRefereeCommands(commands);
  AddDisqualifyCommand(commands);
  commands.AddGroup("match", "Void a match");
  AddReportCommand(commands);
  commands.AddGroup("export", "Take a season's history or points elsewhere");
  AddExportCtfdCommand(commands);

  commands.StartSection("Operate");
  AddHeartbeatCommand(commands);
  AddRunnerCommand(commands);
  AddBackupCommands(commands);
  AddSequencerCommand(commands);
  commands.AddGroup("load", "Try a cluster with made-up players");
  AddLoadCommands(commands);

  return commands;
}

}  // namespace
}  // namespace darkforest::cli

int main(int argc, char** argv) {
  return darkforest::cli::RunProgram(darkforest::cli::AllCommands(), argc, argv);
}
