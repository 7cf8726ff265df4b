#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/settings.pb.h"

// Season files, which are TOML. A key is a field of v1::SeasonSettings without its unit. Every
// refusal names the file, the line and the key.
namespace darkforest {

// The complete, checked settings of a file. Times such as "+10m" count from `now`, and a map is
// read from beside the file.
absl::StatusOr<v1::SeasonSettings> ReadSeasonFile(const std::filesystem::path& path,
                                                  absl::Time now);

// What a file says, without defaults or checks of range.
struct GivenSettings {
  v1::SeasonSettings settings;
  // Whether `start`, `end` and `submissions.close` were written as a span from now.
  bool start_is_relative = false;
  bool end_is_relative = false;
  bool close_is_relative = false;
};
absl::StatusOr<GivenSettings> ReadGivenSettings(const std::filesystem::path& path, absl::Time now);

// The same for the text of a file in `folder`.
absl::StatusOr<GivenSettings> ParseGivenSettings(absl::string_view text,
                                                 const std::filesystem::path& folder,
                                                 absl::Time now);

// The match settings of a season file, with the map of a map file. Either path may be empty, and
// what neither gives is left to its default.
absl::StatusOr<v1::MatchSettings> ReadMatchSettings(const std::filesystem::path& season_path,
                                                    const std::filesystem::path& map_path = {});

// Sets one key from a command line, such as "matches.tick=500ms".
absl::Status AssignSetting(absl::string_view assignment, absl::Time now,
                           v1::SeasonSettings& settings);

}  // namespace darkforest
