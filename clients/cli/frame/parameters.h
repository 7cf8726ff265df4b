#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "clients/cli/frame/command.h"
#include "clients/cli/frame/context.h"

namespace darkforest::cli {

// Whether it is given by position, rather than by a name with dashes.
bool IsArgument(const Parameter& parameter);

// Its spelling without the word for its value, such as "-o,--output".
std::string NameOf(const Parameter& parameter);

// What its variable holds, as it would be typed; empty for nothing, zero or false.
std::string ValueOf(const Parameter& parameter);

// Fills its variable from the words given for it, which may be none.
absl::Status Fill(const Parameter& parameter, const std::vector<std::string>& words);

// The options that every command of this reach takes.
std::vector<Parameter> SharedParameters(Reach reach, SharedOptions& options);

}  // namespace darkforest::cli
