#pragma once

#include "clients/cli/frame/command.h"

// The commands of someone who runs a contest.
namespace darkforest::cli {

void AddSeasonViewCommands(CommandList& commands);
void AddForecastCommand(CommandList& commands);

}  // namespace darkforest::cli
