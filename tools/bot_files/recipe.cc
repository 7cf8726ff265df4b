#include "tools/bot_files/recipe.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "common/game/bot_files.h"
#include "tools/starters/starters.h"

namespace darkforest {
namespace {

namespace fs = std::filesystem;

// The source of the starter in that file's language, such as "cpp/bot.cc"; empty if there is none.
fs::path StarterSourceLike(const fs::path& file) {
  const std::map<std::string, std::string> other_extensions = {
      {".cpp", ".cc"}, {".cxx", ".cc"}, {".js", ".mjs"}, {".cjs", ".mjs"}};
  std::string extension = file.extension();
  if (other_extensions.contains(extension)) extension = other_extensions.at(extension);
  for (const EmbeddedFile& starter : StarterFiles()) {
    fs::path path = std::string(starter.path);
    if (path.has_parent_path() && path.extension() == extension && extension != ".toml")
      return path;
  }
  return {};
}

// Whether a shell and every compiler take this as it is.
bool IsPlainStem(absl::string_view stem) {
  return absl::ascii_isalpha(stem.front()) && std::ranges::all_of(stem, [](char letter) {
           return absl::ascii_isalnum(letter) || letter == '_' || letter == '-';
         });
}

// Renames `source` if it must, as with the "bot (1).py" that a browser saves.
std::string StarterTomlFor(v1::BotFile& source) {
  fs::path name = source.path();
  const fs::path model = StarterSourceLike(name);
  if (!IsPlainStem(name.stem().string())) name = model.stem().concat(name.extension().string());
  source.set_path(name);
  const absl::Span<const EmbeddedFile> starters = StarterFiles();
  const std::string toml_path = model.parent_path() / "bot.toml";
  const EmbeddedFile* toml = std::ranges::find(starters, toml_path, &EmbeddedFile::path);
  // Java is run by the name of its class, which ends the command.
  return absl::StrReplaceAll(
      toml->contents, {{model.filename().string(), name.string()},
                       {" " + model.stem().string() + "\"", " " + name.stem().string() + "\""}});
}

}  // namespace

bool IsSourceFile(absl::string_view name) { return !StarterSourceLike(std::string(name)).empty(); }

absl::StatusOr<BotFolder> CompleteRecipe(v1::BotFiles& bot) {
  std::vector<v1::BotFile*> sources;
  std::string near_miss;
  for (v1::BotFile& file : *bot.mutable_files()) {
    if (file.path() == kBotToml) return At(kBotToml, ParseBotToml(file.contents()));
    if (absl::StrContains(absl::AsciiStrToLower(file.path()), kBotToml)) near_miss = file.path();
    if (!absl::StrContains(file.path(), '/') && IsSourceFile(file.path())) sources.push_back(&file);
  }
  if (!near_miss.empty()) {
    return InvalidBot("this bot has ", QuotedPath(near_miss),
                      ", but needs a file called exactly bot.toml at the top of its folder");
  }
  if (sources.size() != 1) {
    return InvalidBot(
        "this bot has no bot.toml; write one with a command, such as run = \"python3 bot.py\"");
  }
  const std::string text = StarterTomlFor(*sources.front());
  v1::BotFile& toml = *bot.add_files();
  toml.set_path(std::string(kBotToml));
  toml.set_contents(text);
  return ParseBotToml(text);
}

}  // namespace darkforest
