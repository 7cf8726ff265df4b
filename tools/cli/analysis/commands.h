#pragma once

#include "tools/cli/frame/command.h"

// The commands that play or study matches on the engine itself.
namespace darkforest::cli {

void AddSimCommand(CommandList& commands);
void AddCompareCommand(CommandList& commands);
void AddReplayFileCommands(CommandList& commands);
void AddReplayShowCommand(CommandList& commands);
void AddMapCommands(CommandList& commands);
void AddReportCommand(CommandList& commands);

}  // namespace darkforest::cli
