#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// Whole files. A failure names the path and the system's reason.
namespace darkforest {

// Refuses a file of more than `most_bytes` without reading the rest of it.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path,
                                     size_t most_bytes = size_t{1} << 30);

// Replaces the file, durably and all at once: after a failure or a crash it is as it was.
absl::Status WriteFile(const std::filesystem::path& path, absl::string_view contents);

// Creates a file that only its owner can read, durably and all at once. If one is there, it stays,
// and the code is kAlreadyExists.
absl::Status CreateSecretFile(const std::filesystem::path& path, absl::string_view contents);

// Gives the file at `existing` a second name, durably. If `path` is there, it stays.
absl::Status LinkFile(const std::filesystem::path& existing, const std::filesystem::path& path);

// Creates a folder and its parents, if they are missing.
absl::Status CreateFolder(const std::filesystem::path& path);

// The text of a small file, such as another service's token, without the space around it.
absl::StatusOr<std::string> ReadSecretFile(const std::filesystem::path& path);

// The same for one of our tokens, which is refused unless it has their form.
absl::StatusOr<std::string> ReadTokenFile(const std::filesystem::path& path);

// The same, but a missing file is first created with a new token.
absl::StatusOr<std::string> ReadOrDrawTokenFile(const std::filesystem::path& path);

}  // namespace darkforest
