#pragma once

#include <variant>
#include <vector>

#include "clients/cli/frame/command.h"
#include "common/serving/program.h"

// The servers' flags, for the commands that serve.
namespace darkforest::cli {

inline Parameter AsParameter(const Flag& flag) {
  return {flag.spelling, std::visit([](auto* value) { return Variable(value); }, flag.value),
          flag.help};
}

// `own`, followed by ServingFlags. Where it listens is for the command to say.
inline std::vector<Parameter> WithServingFlags(std::vector<Parameter> own, ListenOptions& options) {
  for (const Flag& flag : ServingFlags(options)) own.push_back(AsParameter(flag));
  return own;
}

}  // namespace darkforest::cli
