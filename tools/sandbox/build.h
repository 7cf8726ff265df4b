#pragma once

#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/pipes/bot_folder.h"
#include "tools/sandbox/confinement.h"
#include "tools/sandbox/sandbox.h"

namespace darkforest {

struct BuildResult {
  // As a sentence, safe to print; empty if it succeeded.
  std::string failure;
  std::string output;
  // If it succeeded, the folder as it left it.
  v1::BotFiles files;
};

// The commands in a bot's bot.toml. Refuses with `invalid_bot`.
absl::StatusOr<BotFolder> CommandsOf(const v1::BotFiles& bot);

// Runs a command to its end in a sandbox that holds `files`. The call itself fails only if this
// machine could not run it, or with kCancelled soon after `stop`.
absl::StatusOr<BuildResult> RunBuildCommand(Sandbox& sandbox, const std::string& command,
                                            v1::BotFiles files, const BuildLimits& limits = {},
                                            const std::stop_token& stop = {});

// The same for a bot's own build, if it has one.
absl::StatusOr<BuildResult> BuildInSandbox(Sandbox& sandbox, v1::BotFiles bot,
                                           const std::stop_token& stop = {});

}  // namespace darkforest
