#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "services/match/replay/replay.h"
#include "tools/cli/frame/context.h"

namespace darkforest::cli {

// A refusal names the file.
inline absl::StatusOr<Replay> ReadReplayFile(const std::string& path) {
  DF_ASSIGN_OR_RETURN(const std::string file, ReadFile(path, kMostReplayBytes));
  return At(path, DecodeReplay(file));
}

// The same. If the user has named a registry, and it answers and has that match, the players get
// the names that they have there now.
absl::StatusOr<Replay> ReadReplayWithPresentNames(const Context& context, const std::string& path);

}  // namespace darkforest::cli
