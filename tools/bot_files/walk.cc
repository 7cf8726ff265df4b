#include "tools/bot_files/walk.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <memory>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/bot_files.h"
#include "common/game/limits.h"
#include "tools/bot_files/clutter.h"

namespace darkforest {
namespace {

namespace fs = std::filesystem;

// These count what is left out too, and so are far above the limits on a bot.
constexpr int kFolderEntries = 200'000;
constexpr int kArchiveEntries = 20'000;
constexpr int64_t kArchiveBytes = 128 << 20;

absl::Status TooMuchToWalk(absl::string_view what, absl::string_view path) {
  return Refusal(absl::StatusCode::kInvalidArgument, "bot_too_large", "this bot has more than ",
                 what, ", counting as far as ", QuotedPath(path),
                 "; leave out what it does not need");
}

// Reads up to `most` bytes with `read_some`, which gives how many it read.
template <typename ReadSome>
std::string ReadUpTo(size_t most, const ReadSome& read_some) {
  std::string contents;
  std::array<char, 1 << 14> block;
  while (contents.size() < most) {
    const int64_t size = read_some(block.data(), std::min(block.size(), most - contents.size()));
    if (size <= 0) break;
    contents.append(block.data(), size);
  }
  return contents;
}

absl::StatusOr<std::string> ReadStart(const fs::path& path, size_t most) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return absl::ErrnoToStatus(errno, "cannot read " + Printable(path.string()));
  std::string contents = ReadUpTo(most, [&](char* block, size_t size) {
    return file.read(block, static_cast<std::streamsize>(size)).gcount();
  });
  if (file.bad()) return absl::ErrnoToStatus(errno, "cannot read " + Printable(path.string()));
  return contents;
}

absl::Status Unreadable(archive* reader, absl::string_view path) {
  const char* why = archive_error_string(reader);
  return InvalidBot(path.empty() ? "this is no source file, and cannot be read as a zip or a tar"
                                 : "the archive cannot be read at " + QuotedPath(path),
                    " (", Printable(why == nullptr ? "it is damaged" : why),
                    "); send a plain zip of the bot's folder, with no password");
}

// An entry's name as a path in a folder. Windows writes backslashes, and tar a leading "./".
absl::StatusOr<std::string> PathOfEntry(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  std::string path = name == nullptr ? "\xFF" : name;
  std::ranges::replace(path, '\\', '/');
  if (absl::StartsWith(path, "/") || path.find(":/") == 1) {
    return InvalidBotFile(path, "is an absolute path; pack the bot from inside its folder");
  }
  // An enclosing folder, which is dropped later, may add to a path's length.
  if (path.size() > 2 * limits::kBotPathBytes) return CheckBotPath(path);
  std::vector<absl::string_view> names = absl::StrSplit(path, '/', absl::SkipEmpty());
  std::erase(names, ".");
  std::string plain = absl::StrJoin(names, "/");
  if (std::ranges::count(names, "..") > 0) return CheckBotPath(plain);
  if (absl::EndsWith(path, "/")) plain += "/";
  return plain;
}

absl::string_view OddityOf(archive_entry* entry) {
  if (archive_entry_hardlink(entry) != nullptr || archive_entry_filetype(entry) == AE_IFLNK) {
    return "a link";
  }
  return archive_entry_filetype(entry) == AE_IFREG ? "" : "a device or a pipe";
}

}  // namespace

absl::Status WalkFolder(const fs::path& folder, const FileVisitor& visit) {
  std::error_code error;
  int entries = 0;
  fs::path last = folder;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    last = entry->path();
    FoundFile file = {.path = last.lexically_relative(folder),
                      .read = [&](size_t most) { return ReadStart(last, most); }};
    if (++entries > kFolderEntries) {
      return TooMuchToWalk(absl::StrCat(limits::kUploadFiles, " files"), file.path);
    }
    std::error_code missing;
    const fs::file_status status = entry->symlink_status(missing);
    if (fs::is_directory(status)) {
      const auto* mark = std::ranges::find_if(kToolFolderMarks, [&](absl::string_view name) {
        return fs::exists(last / std::string(name), missing);
      });
      const bool marked = mark != kToolFolderMarks.end();
      if (!marked && !IsClutter(last.filename().string())) continue;
      entry.disable_recursion_pending();
      absl::StrAppend(&file.path, "/", marked ? *mark : "");
    } else if (!fs::is_regular_file(status)) {
      file.oddity = fs::is_symlink(status) ? "a link" : "a device or a pipe";
    }
    DF_RETURN_IF_ERROR(visit(file));
  }
  if (error) return absl::ErrnoToStatus(error.value(), "cannot read " + Printable(last.string()));
  return absl::OkStatus();
}

absl::Status WalkArchive(absl::string_view bytes, const FileVisitor& visit) {
  // libarchive gives names in the encoding of the thread's locale.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore_locale = [before = uselocale(utf8)] { uselocale(before); };

  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
  archive* reader = owner.get();
  archive_read_support_filter_gzip(reader);
  archive_read_support_format_tar(reader);
  archive_read_support_format_zip_seekable(reader);
  if (archive_read_open_memory(reader, bytes.data(), bytes.size()) != ARCHIVE_OK) {
    return Unreadable(reader, "");
  }
  FoundFile file;
  int64_t unpacked = 0;
  int64_t declared = 0;
  file.read = [&](size_t most) -> absl::StatusOr<std::string> {
    int64_t last = 0;
    std::string contents = ReadUpTo(most, [&](char* block, size_t size) {
      return last = archive_read_data(reader, block, size);
    });
    if (last < 0) return Unreadable(reader, file.path);
    unpacked += std::ssize(contents);
    return contents;
  };
  for (int entries = 1;; ++entries) {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(reader, &entry);
    if (result == ARCHIVE_EOF) return absl::OkStatus();
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return Unreadable(reader, file.path);
    DF_ASSIGN_OR_RETURN(file.path, PathOfEntry(entry));
    if (entries > kArchiveEntries) {
      return TooMuchToWalk(absl::StrCat(limits::kUploadFiles, " files"), file.path);
    }
    // Skipping a file in a tar.gz unpacks it, and a zip may lie about a file's size.
    declared += std::clamp<int64_t>(archive_entry_size(entry), 0, kArchiveBytes + 1);
    if (std::max({declared, unpacked, archive_filter_bytes(reader, 0)}) > kArchiveBytes) {
      return TooMuchToWalk(RoughSize(kArchiveBytes) + " once unpacked", file.path);
    }
    if (archive_entry_filetype(entry) == AE_IFDIR || absl::EndsWith(file.path, "/")) continue;
    file.oddity = OddityOf(entry);
    DF_RETURN_IF_ERROR(visit(file));
  }
}

}  // namespace darkforest
