#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "darkforest/v1/settings.pb.h"
#include "services/match/replay/replay.h"

// The files that these commands read. A refusal names the file.
namespace darkforest::cli {

absl::StatusOr<Replay> ReadReplayFile(const std::string& path);

// The match settings of a season file, with the map of a map file. Either path may be empty, and
// what neither gives is left to its default.
absl::StatusOr<v1::MatchSettings> ReadMatchSettings(const std::string& season_path,
                                                    const std::string& map_path);

}  // namespace darkforest::cli
