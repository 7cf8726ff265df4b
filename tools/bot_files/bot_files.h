#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/submission_service.pb.h"

// From what an author has, to the files that are submitted, and back to a folder.
namespace darkforest {

// A bot that is ready to submit. It is the same whether it came as a folder or as an archive.
struct GatheredBot {
  // They pass CheckBotFiles, and include a sound bot.toml. A bot that has none, and only one source
  // file, gains that of its language's starter.
  v1::BotFiles files;
  // What nobody means to send, such as ".git/" or the program that a local build left.
  std::vector<std::string> left_out;
};

// Reads a zip, a tar, a tar.gz or a lone source file, which may be hostile. `name` is the file's
// own. Refuses with `invalid_bot` or `bot_too_large`, and names the file at fault.
absl::StatusOr<GatheredBot> UnpackBot(absl::string_view name, absl::string_view bytes,
                                      int64_t most_bytes);

// The same for such a file on disk, or for a folder.
absl::StatusOr<GatheredBot> ReadBot(const std::filesystem::path& path, int64_t most_bytes);

// Checks a bot's files and writes them, all runnable, into a folder that must not exist yet.
absl::Status WriteBotFiles(const v1::BotFiles& bot, const std::filesystem::path& folder);

}  // namespace darkforest
