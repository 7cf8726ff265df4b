#pragma once

#include "clients/cli/frame/command.h"

// The commands of someone who writes a bot.
namespace darkforest::cli {

void AddReplayGetCommand(CommandList& commands);

}  // namespace darkforest::cli
