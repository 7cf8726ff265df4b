#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/pipes/bot_folder.h"

// How a bot's files are built and run.
namespace darkforest {

// Whether a file of this name is a source in a starter's language.
bool IsSourceFile(absl::string_view name);

// The commands in a bot's bot.toml. If it has none, and one source file at its top, it gains the
// bot.toml of that language's starter. Refuses with `invalid_bot`.
absl::StatusOr<BotFolder> CompleteRecipe(v1::BotFiles& bot);

}  // namespace darkforest
