#include "clients/cli/analysis/inputs.h"

#include "absl/time/clock.h"
#include "clients/organiser/season_file.h"
#include "common/core/limits.h"
#include "common/core/map.h"
#include "common/core/status.h"
#include "common/system/files.h"

namespace darkforest::cli {

absl::StatusOr<Replay> ReadReplayFile(const std::string& path) {
  DF_ASSIGN_OR_RETURN(const std::string file, ReadFile(path, kMostReplayBytes));
  absl::StatusOr<Replay> replay = DecodeReplay(file);
  DF_RETURN_IF_ERROR(At(path, replay.status()));
  return replay;
}

absl::StatusOr<v1::MatchSettings> ReadMatchSettings(const std::string& season_path,
                                                    const std::string& map_path) {
  v1::MatchSettings settings;
  if (!season_path.empty()) {
    DF_ASSIGN_OR_RETURN(const GivenSettings given, ReadGivenSettings(season_path, absl::Now()));
    settings = given.settings.matches();
  }
  if (!map_path.empty()) {
    DF_ASSIGN_OR_RETURN(*settings.mutable_map(), ReadFile(map_path, limits::kRequestBytes));
    DF_RETURN_IF_ERROR(At(map_path, Map::Parse(settings.map()).status()));
  }
  return settings;
}

}  // namespace darkforest::cli
