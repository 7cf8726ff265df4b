#include "tools/bot_files/bot_files.h"

#include <algorithm>
#include <fstream>
#include <functional>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/bot_files.h"
#include "common/game/limits.h"
#include "common/system/files.h"
#include "tools/bot_files/clutter.h"
#include "tools/bot_files/recipe.h"
#include "tools/bot_files/walk.h"

namespace darkforest {
namespace {

namespace fs = std::filesystem;

constexpr size_t kArchiveFileBytes = 128 << 20;

using FileWalk = std::function<absl::Status(const FileVisitor&)>;

// With its last slash; empty for a file at the top.
absl::string_view FolderOf(absl::string_view path) { return path.substr(0, path.rfind('/') + 1); }

// The shortest start of `path`, by whole names, that passes `test`; empty if none does. `test` is
// given that start, with its slash if it is a folder, and its last name.
template <typename Test>
absl::string_view FirstPartThat(absl::string_view path, const Test& test) {
  for (const absl::string_view name : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    const absl::string_view part = path.substr(0, name.data() - path.data() + name.size() + 1);
    if (test(part, name)) return part;
  }
  return {};
}

// A shell takes a carriage return, or the mark that Notepad puts first, as part of a command.
void MendLineEndings(v1::BotFile& file) {
  const absl::string_view text = absl::StripPrefix(file.contents(), "\xEF\xBB\xBF");
  const std::string& path = file.path();
  const bool is_script = absl::StartsWith(text, "#!") || absl::EndsWith(path, ".sh") ||
                         absl::EndsWith(path, "akefile") || path == kBotToml;
  if (is_script && IsUtf8(text) && !absl::StrContains(text, '\0')) {
    file.set_contents(absl::StrReplaceAll(text, {{"\r\n", "\n"}}));
  }
}

// Walks twice: first for the files that say what to leave out, and then for the rest. So it never
// holds more than a bot may have.
class BotGatherer {
 public:
  explicit BotGatherer(int64_t most_bytes) : most_bytes_(most_bytes) {}

  absl::StatusOr<GatheredBot> Gather(const FileWalk& walk) && {
    DF_RETURN_IF_ERROR(walk([&](const FoundFile& file) { return Survey(file); }));
    if (!top_) top_ = "";
    if (toml_.path == absl::StrCat(*top_, kBotToml)) {
      DF_ASSIGN_OR_RETURN(recipe_, At(kBotToml, ParseBotToml(toml_.text)));
    }
    if (FolderOf(gitignore_.path) == *top_) ignored_ = IgnoreRules(gitignore_.text);
    DF_RETURN_IF_ERROR(walk([&](const FoundFile& file) { return Take(file); }));
    DF_RETURN_IF_ERROR(CheckBotFiles(files_, most_bytes_, limits::kUploadFiles));
    DF_RETURN_IF_ERROR(CompleteRecipe(files_).status());
    DF_RETURN_IF_ERROR(CheckBotFiles(files_, most_bytes_, limits::kUploadFiles));
    std::sort(files_.mutable_files()->begin(), files_.mutable_files()->end(),
              [](const v1::BotFile& a, const v1::BotFile& b) { return a.path() < b.path(); });
    return GatheredBot{std::move(files_), {left_out_.begin(), left_out_.end()}};
  }

 private:
  // Of the files with one name, that which is nearest the top.
  struct Topmost {
    std::string path;
    std::string text;
  };

  absl::Status Survey(const FoundFile& file) {
    const absl::string_view folder = FolderOf(file.path);
    const absl::string_view name = absl::string_view(file.path).substr(folder.size());
    if (!folder.empty() && std::ranges::count(kToolFolderMarks, name) > 0) {
      tool_folders_.emplace(folder);
      return absl::OkStatus();
    }
    const auto is_clutter = [](absl::string_view, absl::string_view part) {
      return IsClutter(part);
    };
    if (!FirstPartThat(folder, is_clutter).empty()) return absl::OkStatus();
    if (!IsClutter(name)) {
      if (!top_) top_ = std::string(folder);
      while (!absl::StartsWith(folder, *top_)) {
        top_ = std::string(FolderOf(absl::StripSuffix(*top_, "/")));
      }
    }
    if (!file.oddity.empty() || (name != kBotToml && name != ".gitignore")) return absl::OkStatus();
    Topmost& kept = name == kBotToml ? toml_ : gitignore_;
    if (!kept.path.empty() && kept.path.size() <= file.path.size()) return absl::OkStatus();
    kept.path = file.path;
    DF_ASSIGN_OR_RETURN(kept.text, file.read(kBotTomlBytes));
    return absl::OkStatus();
  }

  // The file or folder for whose sake a file is left out; empty if it is not.
  absl::string_view ReasonToLeaveOut(absl::string_view whole_path) {
    const absl::string_view clutter =
        FirstPartThat(whole_path, [&](absl::string_view part, absl::string_view name) {
          return IsClutter(name) || tool_folders_.contains(part);
        });
    if (!clutter.empty()) return absl::StripPrefix(clutter, *top_);
    const absl::string_view path = absl::StripPrefix(whole_path, *top_);
    // Git is often told to ignore a program that its author builds by hand and means to send.
    if (path == kBotToml || (recipe_.build.empty() && absl::StrContains(recipe_.run, path))) {
      return {};
    }
    return FirstPartThat(path, [&](absl::string_view part, absl::string_view) {
      return left_out_.contains(part) || ignored_.Names(part);
    });
  }

  absl::Status Take(const FoundFile& found) {
    if (const absl::string_view reason = ReasonToLeaveOut(found.path); !reason.empty()) {
      left_out_.emplace(reason);
      return absl::OkStatus();
    }
    if (ignored_.exhausted()) {
      return InvalidBotFile(".gitignore", "has too many patterns for so many files; shorten it");
    }
    const std::string path(absl::StripPrefix(found.path, *top_));
    DF_RETURN_IF_ERROR(CheckBotPath(path));
    if (!found.oddity.empty()) {
      return InvalidBotFile(path, "is ", found.oddity, "; a bot has only ordinary files");
    }
    // A little more than there is room for shows that it is too large, and what kind it is.
    DF_ASSIGN_OR_RETURN(std::string contents, found.read(most_bytes_ - size_ + 4));
    if (!recipe_.build.empty() && IsBuildOutput(path, contents)) {
      left_out_.insert(path);
      return absl::OkStatus();
    }
    size_ += std::ssize(contents);
    v1::BotFile& file = *files_.add_files();
    file.set_path(path);
    file.set_contents(std::move(contents));
    if (size_ > most_bytes_ || files_.files_size() > limits::kUploadFiles) {
      return CheckBotFiles(files_, most_bytes_, limits::kUploadFiles);
    }
    MendLineEndings(file);
    return absl::OkStatus();
  }

  int64_t most_bytes_;
  // The folder that encloses every file but the clutter.
  std::optional<std::string> top_;
  absl::flat_hash_set<std::string> tool_folders_;
  Topmost toml_;
  Topmost gitignore_;
  BotFolder recipe_;
  IgnoreRules ignored_{""};
  v1::BotFiles files_;
  int64_t size_ = 0;
  absl::btree_set<std::string> left_out_;
};

}  // namespace

absl::StatusOr<GatheredBot> UnpackBot(absl::string_view name, absl::string_view bytes,
                                      int64_t most_bytes) {
  name.remove_prefix(name.find_last_of("/\\") + 1);
  return BotGatherer(most_bytes).Gather([&](const FileVisitor& visit) {
    if (!IsSourceFile(name)) return WalkArchive(bytes, visit);
    return visit({.path = std::string(name),
                  .read = [&](size_t most) { return std::string(bytes.substr(0, most)); }});
  });
}

absl::StatusOr<GatheredBot> ReadBot(const fs::path& path, int64_t most_bytes) {
  if (path.filename().string() == kBotToml) return ReadBot(path.parent_path() / ".", most_bytes);
  if (std::error_code missing; fs::is_directory(path, missing)) {
    return BotGatherer(most_bytes).Gather([&](const FileVisitor& visit) {
      return WalkFolder(path, visit);
    });
  }
  DF_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kArchiveFileBytes));
  return UnpackBot(path.filename().string(), bytes, most_bytes);
}

absl::Status WriteBotFiles(const v1::BotFiles& bot, const fs::path& folder) {
  DF_RETURN_IF_ERROR(CheckBotFiles(bot, limits::kBuildBytes, limits::kBuildFiles));
  std::error_code error;
  if (fs::exists(fs::symlink_status(folder, error))) {
    return Refusal(absl::StatusCode::kAlreadyExists, "file_exists", Printable(folder.string()),
                   " is there already; choose another folder");
  }
  for (const v1::BotFile& file : bot.files()) {
    const fs::path path = folder / file.path();
    DF_RETURN_IF_ERROR(CreateFolder(path.parent_path()));
    // WriteFile would wait for the disk after each one.
    std::ofstream stream(path, std::ios::binary);
    if (!(stream << file.contents()).flush()) {
      return absl::ErrnoToStatus(errno, "cannot write " + Printable(path.string()));
    }
    fs::permissions(path, fs::perms(0755), error);
  }
  return absl::OkStatus();
}

}  // namespace darkforest
