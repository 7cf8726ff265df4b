#pragma once

#include "tools/cli/frame/command.h"

// The commands that show a season to anyone.
namespace darkforest::cli {

void AddReplayGetCommand(CommandList& commands);
void AddStandingsCommand(CommandList& commands);
void AddAuditCommands(CommandList& commands);
void AddHistoryCommands(CommandList& commands);
void AddWebCommands(CommandList& commands);

}  // namespace darkforest::cli
