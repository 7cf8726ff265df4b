#pragma once

#include "tools/cli/frame/command.h"

// The commands of someone who runs a contest.
namespace darkforest::cli {

void AddSeasonViewCommands(CommandList& commands);
void AddForecastCommand(CommandList& commands);
void AddSeasonSetupCommands(CommandList& commands);
void AddSeasonControlCommands(CommandList& commands);
void AddInviteCommand(CommandList& commands);
void AddInviteUpkeepCommands(CommandList& commands);
void AddTokenCommands(CommandList& commands);
void AddRefereeCommands(CommandList& commands);
void AddDisqualifyCommand(CommandList& commands);
void AddExportCtfdCommand(CommandList& commands);
void AddSequencerCommand(CommandList& commands);

}  // namespace darkforest::cli
