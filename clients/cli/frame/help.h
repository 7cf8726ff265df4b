#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "clients/cli/frame/command.h"

namespace darkforest::cli {

// What --help prints for the command called `name`.
std::string CommandHelp(absl::string_view name, const Usage& usage);

// What --help prints for a group, or with an empty name for the program.
std::string GroupHelp(absl::string_view group, const CommandList& commands);

}  // namespace darkforest::cli
