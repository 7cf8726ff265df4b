#include "tools/sandbox/sandbox_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/bot_files.h"
#include "common/game/limits.h"
#include "common/system/files.h"
#include "tools/pipes/descriptor.h"

namespace darkforest {

int64_t RoomFor(size_t bytes) {
  const int64_t page = getpagesize();
  return (bytes + page - 1) / page * page;
}

absl::Status PlaceFile(const std::filesystem::path& path, absl::string_view contents) {
  // If this fails, so does the next step.
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755));
  if (file.open() &&
      write(file.number(), contents.data(), contents.size()) == std::ssize(contents)) {
    return absl::OkStatus();
  }
  return absl::ErrnoToStatus(errno, "cannot write " + Printable(path.filename().string()));
}

absl::StatusOr<v1::BotFiles> CollectBuiltFiles(int folder) {
  namespace fs = std::filesystem;
  const std::string top = absl::StrCat("/proc/self/fd/", folder, "/");
  v1::BotFiles built;
  uintmax_t bytes_left = limits::kBuildBytes;
  int entries = 0;
  std::string path = ".";
  std::error_code error;
  for (fs::recursive_directory_iterator entry(top, error), end; !error && entry != end;
       entry.increment(error)) {
    path = entry->path().string().substr(top.size());
    DF_RETURN_IF_ERROR(CheckBotPath(path));
    if (++entries > limits::kBuildFiles) {
      return InvalidBotFile(
          path, "makes more than ", limits::kBuildFiles,
          " files and folders; have the build remove those that it does not need");
    }
    const fs::file_status kind = entry->symlink_status(error);
    if (fs::is_directory(kind)) continue;
    if (error) break;
    if (!fs::is_regular_file(kind)) {
      return InvalidBotFile(path, fs::is_symlink(kind) ? "is a link" : "is not a plain file",
                            "; have the build remove it, or put a copy in its place");
    }
    if (entry->file_size(error) > bytes_left) {
      return InvalidBotFile(path, "takes the folder over ", RoughSize(limits::kBuildBytes),
                            "; have the build remove what the bot does not need");
    }
    absl::StatusOr<std::string> contents = ReadFile(entry->path(), bytes_left);
    if (!contents.ok()) return InvalidBotFile(path, "cannot be read");
    bytes_left -= contents->size();
    v1::BotFile& file = *built.add_files();
    file.set_path(path);
    file.set_contents(*std::move(contents));
  }
  if (error) return InvalidBotFile(path, "cannot be read: ", error.message());
  std::sort(built.mutable_files()->begin(), built.mutable_files()->end(),
            [](const v1::BotFile& a, const v1::BotFile& b) { return a.path() < b.path(); });
  return built;
}

}  // namespace darkforest
