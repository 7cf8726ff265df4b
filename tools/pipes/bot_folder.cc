#include "tools/pipes/bot_folder.h"

#include <memory>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/game/bot_files.h"
#include "common/system/files.h"
#include "tools/pipes/bot_process.h"
#include "tools/toml_text/toml_text.h"

namespace darkforest {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUntrustedMark = ".darkforest-untrusted";
constexpr absl::Duration kLongestBuild = absl::Minutes(10);
// A compiler's first errors are those that matter, and a build tool's last lines.
constexpr size_t kBuildOutputHead = 4096;

absl::StatusOr<BotFolder> ReadBotTable(const toml::table& table) {
  BotFolder bot;
  for (const auto& [key, value] : table) {
    const std::string name(key.str());
    const std::string place = absl::StrCat("line ", key.source().begin.line, ": ", Printable(name));
    if (name != "run" && name != "build") {
      return InvalidBot(place, " is unknown; the keys are run and build");
    }
    const std::string command = value.value_or(std::string());
    if (!value.is_string() || command.find('\0') != command.npos) {
      return InvalidBot(place, " takes a shell command in quotes");
    }
    (name == "run" ? bot.run : bot.build) = std::string(absl::StripAsciiWhitespace(command));
  }
  if (bot.run.empty()) return InvalidBot("it needs a command, such as run = \"./bot\"");
  return bot;
}

// macOS leaves a hidden ._bot.py beside a bot.py that it copies.
bool IsPythonFile(const fs::path& path) {
  std::error_code ignored;
  return path.extension() == ".py" && fs::is_regular_file(path, ignored) &&
         !path.filename().string().starts_with("._");
}

BotFolder PythonBot(const fs::path& file) {
  return {file.parent_path(), "python3 " + ShellWord("./" + file.filename().string())};
}

absl::StatusOr<BotFolder> ReadBotFolder(const fs::path& folder) {
  std::error_code error;
  if (const fs::path file = folder / std::string(kBotToml); fs::exists(file, error)) {
    DF_ASSIGN_OR_RETURN(const std::string text, ReadFile(file, kBotTomlBytes));
    DF_ASSIGN_OR_RETURN(BotFolder bot, At(file.string(), ParseBotToml(text)));
    bot.path = folder;
    return bot;
  }
  std::vector<fs::path> scripts;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (IsPythonFile(entry.path())) scripts.push_back(entry.path());
  }
  if (error) return absl::ErrnoToStatus(error.value(), "cannot read " + Printable(folder.string()));
  if (scripts.size() == 1) return PythonBot(scripts.front());
  return InvalidBot(Printable(folder.string()),
                    " has no bot.toml; write one with a command, such as run = \"./bot\"");
}

}  // namespace

absl::StatusOr<BotFolder> ParseBotToml(absl::string_view text) {
  DF_ASSIGN_OR_RETURN(const toml::table table,
                      ParseToml(text, "invalid_bot",
                                "This file is TOML, in which a command needs straight quotes"));
  return ReadBotTable(table);
}

absl::Status MarkAsUntrusted(const fs::path& folder) {
  if (std::error_code unknown; fs::exists(folder / kUntrustedMark, unknown))
    return absl::OkStatus();
  DF_RETURN_IF_ERROR(CreateFolder(folder));
  return WriteFile(folder / kUntrustedMark,
                   "darkforest runs the bots in this folder only in its sandbox.\n");
}

bool NeedsSandbox(const fs::path& path) {
  std::error_code missing;
  fs::path folder;
  for (const fs::path& part : fs::canonical(path, missing)) {
    folder /= part;
    if (fs::exists(folder / kUntrustedMark, missing)) return true;
  }
  return false;
}

absl::StatusOr<BotFolder> FindPipedBot(absl::string_view name) {
  if (absl::ConsumePrefix(&name, kPipePrefix)) {
    if (absl::StripAsciiWhitespace(name).empty()) return InvalidBot("put a command after pipe:");
    return BotFolder{.run = std::string(name)};
  }
  const fs::path path = std::string(name);
  if (NeedsSandbox(path)) {
    return InvalidBot(Printable(name),
                      " is someone else's downloaded code, and this command has no sandbox; use "
                      "`darkforest sim`");
  }
  std::error_code error;
  if (fs::is_directory(path, error)) return ReadBotFolder(path);
  if (IsPythonFile(path)) return PythonBot(path);
  if (error) return InvalidBot("cannot find ", Printable(name), ": ", error.message());
  return InvalidBot(
      Printable(name),
      " is not a folder or a .py file. Give the folder of a source file that must be built; to run "
      "a program, give ",
      Printable(ShellWord(absl::StrCat(kPipePrefix, (fs::path(".") / path).string()))));
}

absl::Status BuildBot(const BotFolder& bot) {
  if (bot.build.empty()) return absl::OkStatus();
  std::string head;
  bool whole = true;
  const auto keep_head = [&](absl::string_view line) {
    whole = whole && head.size() + line.size() < kBuildOutputHead;
    if (whole) absl::StrAppend(&head, "\n", absl::StrReplaceAll(line, {{"\t", "    "}}));
  };
  DF_ASSIGN_OR_RETURN(
      const std::unique_ptr<BotProcess> build,
      BotProcess::Start({.command = bot.build, .folder = bot.path, .on_log = keep_head},
                        BotProcess::Streams::kLogged));
  for (const absl::Time deadline = absl::Now() + kLongestBuild; build->Pump(deadline);) continue;
  const bool in_time = build->ended();
  if (build->End() == 0 && in_time) return absl::OkStatus();
  const std::string what =
      in_time ? std::string(SentenceOf(build->Exited())) : "took over " + FormatSpan(kLongestBuild);
  return Refusal(absl::StatusCode::kAborted, "build_failed", "in ", Printable(bot.path.string()),
                 ", `", bot.build, "` ", what, ".", head,
                 whole ? "" : "\n...\n" + build->LastOutput());
}

}  // namespace darkforest
