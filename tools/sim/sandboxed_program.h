#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/sandbox/sandbox.h"
#include "tools/sandbox/sandboxed_bot.h"
#include "tools/sim/sim_program.h"

// Bots that are built, run and judged as a contest's runner does it.
namespace darkforest {

// Reads the bot at that path as `submit` would, and builds it. Refuses as ReadBot does, or with
// `build_failed` and what the build printed.
absl::StatusOr<v1::BotFiles> BuildSandboxedProgram(Sandbox& sandbox, const std::string& path,
                                                   const v1::SubmissionSettings& limits);

absl::StatusOr<std::unique_ptr<SimProgram>> StartSandboxedProgram(
    Sandbox& sandbox, std::shared_ptr<const v1::BotFiles> built, SandboxedBot::Options options);

}  // namespace darkforest
