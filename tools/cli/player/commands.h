#pragma once

#include "tools/cli/frame/command.h"

// The commands of someone who takes part in a season.
namespace darkforest::cli {

void AddNewCommand(CommandList& commands);
void AddBotCommand(CommandList& commands);
void AddSubmitCommand(CommandList& commands);
void AddSubmissionCommands(CommandList& commands);
void AddPlayCommand(CommandList& commands);
void AddPlayerCommands(CommandList& commands);

}  // namespace darkforest::cli
