#include "common/system/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/token.h"
#include "common/system/entropy.h"

namespace darkforest {
namespace {

namespace fs = std::filesystem;

absl::Status FileError(absl::string_view verb, const fs::path& path, int error = errno) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", verb, " ", Printable(path.string())));
}

bool WriteAll(const fs::path& path, int flags, mode_t mode, absl::string_view contents, bool sync) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, mode);
  if (file < 0) return false;
  const absl::Cleanup close_file = [file] { close(file); };
  while (!contents.empty()) {
    const ssize_t written = write(file, contents.data(), contents.size());
    if (written < 0) return false;
    contents.remove_prefix(written);
  }
  return !sync || fsync(file) == 0;
}

bool SyncFolderOf(const fs::path& path) {
  const int folder = open((path.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return false;
  const absl::Cleanup close_folder = [folder] { close(folder); };
  return fsync(folder) == 0;
}

// Writes a draft beside `path`, and gives it that name with `publish`: rename or link.
absl::Status WriteThroughDraft(const fs::path& path, absl::string_view contents, mode_t mode,
                               int (*publish)(const char*, const char*)) {
  const fs::path draft = path.parent_path() / ("." + ToHex(AsView(SystemSeed())).substr(0, 16));
  const absl::Cleanup remove_draft = [&draft] { unlink(draft.c_str()); };
  if (!WriteAll(draft, O_CREAT | O_EXCL, mode, contents, /*sync=*/true) ||
      publish(draft.c_str(), path.c_str()) != 0 || !SyncFolderOf(path)) {
    return FileError("write", path);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const fs::path& path, size_t most_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return FileError("read", path);
  const absl::Cleanup close_file = [file] { close(file); };
  std::string contents;
  std::array<char, 1 << 16> block;
  while (const ssize_t size = read(file, block.data(), block.size())) {
    if (size < 0) return FileError("read", path);
    contents.append(block.data(), size);
    if (contents.size() > most_bytes) {
      return Refusal(absl::StatusCode::kInvalidArgument, "file_too_large", Printable(path.string()),
                     " is over the limit of ", most_bytes,
                     " bytes; check that it is the right file");
    }
  }
  return contents;
}

absl::Status WriteFile(const fs::path& path, absl::string_view contents) {
  // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
  std::error_code missing;
  if (fs::is_other(path, missing)) {
    return WriteAll(path, 0, 0, contents, /*sync=*/false) ? absl::OkStatus()
                                                          : FileError("write", path);
  }
  const fs::path linked = fs::canonical(path, missing);
  return WriteThroughDraft(missing ? path : linked, contents, 0666, std::rename);
}

absl::Status CreateSecretFile(const fs::path& path, absl::string_view contents) {
  return WriteThroughDraft(path, contents, 0600, link);
}

absl::Status LinkFile(const fs::path& existing, const fs::path& path) {
  const bool linked = link(existing.c_str(), path.c_str()) == 0 && SyncFolderOf(path);
  return linked ? absl::OkStatus() : FileError("write", path);
}

absl::Status CreateFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return error ? FileError("create", path, error.value()) : absl::OkStatus();
}

absl::StatusOr<std::string> ReadSecretFile(const fs::path& path) {
  DF_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, 4096));
  DF_ASSIGN_OR_RETURN(const absl::string_view text, At(path.string(), DecodeText(bytes)));
  return std::string(absl::StripAsciiWhitespace(text));
}

absl::StatusOr<std::string> ReadTokenFile(const fs::path& path) {
  DF_ASSIGN_OR_RETURN(std::string token, ReadSecretFile(path));
  DF_RETURN_IF_ERROR(At(path.string(), HashToken(token).status()));
  return token;
}

absl::StatusOr<std::string> ReadOrDrawTokenFile(const fs::path& path) {
  Random entropy(SystemSeed());
  absl::Status created = CreateSecretFile(path, DrawToken(entropy) + "\n");
  if (!created.ok() && !absl::IsAlreadyExists(created)) return created;
  return ReadTokenFile(path);
}

}  // namespace darkforest
