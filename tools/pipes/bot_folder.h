#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// What a bot's name starts with when the rest is the command of a piped bot.
inline constexpr absl::string_view kPipePrefix = "pipe:";

inline constexpr absl::string_view kBotToml = "bot.toml";
// Linux passes no longer argument than 128 KiB, and that must not seem to be a runner's fault.
inline constexpr size_t kBotTomlBytes = 64 << 10;

// A bot's shell commands, and where they run.
struct BotFolder {
  // Empty for this process's folder.
  std::filesystem::path path;
  std::string run;
  // Empty if it needs none.
  std::string build;
};

// Reads the text of a bot.toml, and leaves `path` empty. Refuses with `invalid_bot`.
absl::StatusOr<BotFolder> ParseBotToml(absl::string_view text);

// Marks a folder as holding other people's code, which must run only in the sandbox. The mark is a
// hidden file, so it stays with a folder that is moved or copied.
absl::Status MarkAsUntrusted(const std::filesystem::path& folder);
// Whether `path` is such a folder, or lies in one.
bool NeedsSandbox(const std::filesystem::path& path);

// The bot that a user means by "pipe:COMMAND", or by the path of a .py file or of a folder. A
// folder has a bot.toml, or else exactly one .py file. Refuses with `invalid_bot`, as it does a bot
// that needs the sandbox.
absl::StatusOr<BotFolder> FindPipedBot(absl::string_view name);

// Runs the bot's build, if it has one. Fails with `build_failed` and what the build printed.
absl::Status BuildBot(const BotFolder& bot);

}  // namespace darkforest
