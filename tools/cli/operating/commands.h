#pragma once

#include "tools/cli/frame/command.h"

// The commands of someone who keeps the services running.
namespace darkforest::cli {

void AddUpCommand(CommandList& commands);
void AddRunnerCommand(CommandList& commands);
void AddBackupCommands(CommandList& commands);
void AddHeartbeatCommand(CommandList& commands);
void AddLoadCommands(CommandList& commands);

}  // namespace darkforest::cli
