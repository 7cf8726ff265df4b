#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// Goes through the files of a folder or of an archive in the same way.
namespace darkforest {

struct FoundFile {
  // With slashes, and with no way out of the folder. A folder that was not entered ends in one.
  std::string path;
  // Empty for an ordinary file, and otherwise such as "a link".
  absl::string_view oddity;
  // Gives its first bytes, up to that many. It may be called once, during the visit.
  std::function<absl::StatusOr<std::string>(size_t most)> read;
};

using FileVisitor = std::function<absl::Status(const FoundFile&)>;

// It does not enter a folder that is clutter, and of a tool's folder it visits only the mark.
absl::Status WalkFolder(const std::filesystem::path& folder, const FileVisitor& visit);

// Reads a zip, a tar or a tar.gz, in bounded time and memory whatever it holds.
absl::Status WalkArchive(absl::string_view bytes, const FileVisitor& visit);

}  // namespace darkforest
