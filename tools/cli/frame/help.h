#pragma once

#include <string>

#include "tools/cli/frame/command.h"

// How --help is laid out.
namespace darkforest::cli {

// The words that call `app`, such as "darkforest season show".
std::string FullName(const CLI::App& app);

std::string CommandHelp(const CLI::App& command, const Usage& usage);

// For the program, or for a group such as "season".
std::string GroupHelp(const CLI::App& group, const Usage& usage);

}  // namespace darkforest::cli
