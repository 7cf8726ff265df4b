#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "common/base/status.h"
#include "darkforest/v1/submission_service.pb.h"

// A bot folder in memory, as it is submitted, stored and built.
namespace darkforest {

// A file's path in quotes, safe to print and of a bounded length.
std::string QuotedPath(absl::string_view path);

template <typename... Pieces>
absl::Status InvalidBot(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_bot", sentence...);
}

// The same, for a sentence that begins with a file's path.
template <typename... Pieces>
absl::Status InvalidBotFile(absl::string_view path, const Pieces&... sentence) {
  return InvalidBot(QuotedPath(path), " ", sentence...);
}

// Refuses, with `invalid_bot`, a path that could leave its folder or that a folder cannot have.
absl::Status CheckBotPath(absl::string_view path);

// Refuses files that cannot be written into an empty folder with `invalid_bot`, and too many files
// or bytes with `bot_too_large`. Each refusal names a file.
absl::Status CheckBotFiles(const v1::BotFiles& bot, int64_t most_bytes, int most_files);

int64_t SizeOf(const v1::BotFiles& bot);

// As submission_service.proto defines it. The order of the files does not matter.
Bytes32 HashOf(const v1::BotFiles& bot);

// The form in which files are stored.
std::string PackBotFiles(const v1::BotFiles& bot);
// Reads that form, and checks it against the limits on a build.
absl::StatusOr<v1::BotFiles> UnpackBotFiles(absl::string_view packed);

}  // namespace darkforest
