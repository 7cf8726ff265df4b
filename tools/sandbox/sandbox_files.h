#pragma once

#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/submission_service.pb.h"

// Files on their way into a sandbox and out of it. Nothing may be running there meanwhile.
namespace darkforest {

// The room that a file of this size takes in a sandbox.
int64_t RoomFor(size_t bytes);

// Writes a new runnable file, and any folders above it.
absl::Status PlaceFile(const std::filesystem::path& path, absl::string_view contents);

// The files in an open folder that a build has left. It follows no link, and refuses, by name,
// whatever is not a plain file and whatever is beyond the limits on a build.
absl::StatusOr<v1::BotFiles> CollectBuiltFiles(int folder);

}  // namespace darkforest
