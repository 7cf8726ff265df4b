#pragma once

#include "tools/cli/frame/command.h"

namespace darkforest::cli {

// Runs the command that the arguments name. Returns the exit code: 0 for success, 1 for a failure,
// 2 for a command line that makes no sense, and 130 for a command cut short by Ctrl-C.
int RunProgram(const CommandList& commands, int argc, const char* const* argv);

}  // namespace darkforest::cli
