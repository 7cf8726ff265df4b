#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "services/match/replay/replay.h"

namespace darkforest::cli {

// A refusal names the file.
inline absl::StatusOr<Replay> ReadReplayFile(const std::string& path) {
  DF_ASSIGN_OR_RETURN(const std::string file, ReadFile(path, kMostReplayBytes));
  return At(path, DecodeReplay(file));
}

}  // namespace darkforest::cli
