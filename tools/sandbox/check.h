#pragma once

#include <stop_token>

#include "absl/status/statusor.h"
#include "darkforest/v1/settings.pb.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/sandbox/build.h"
#include "tools/sandbox/sandbox.h"

namespace darkforest {

struct CheckedBot {
  v1::Check check;
  // If it passed: its folder after the build, within the limits that UnpackBotFiles checks.
  v1::BotFiles built;
};

// Builds a bot and gives it a short trial match among house bots, on this thread. `limits` must be
// complete. Whatever is the bot's fault is in `check.failure`. The call itself fails only if this
// machine could not run it, or with kCancelled soon after `stop`.
absl::StatusOr<CheckedBot> CheckBot(Sandbox& sandbox, const v1::BotFiles& files,
                                    const v1::MatchSettings& settings,
                                    const v1::SubmissionSettings& limits,
                                    const std::stop_token& stop = {});

}  // namespace darkforest
