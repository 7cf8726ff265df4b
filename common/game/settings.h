#pragma once

#include <array>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/game/rules_version.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest {

// The names that `fill_with` accepts. They stand here because the registry seats house bots
// without knowing how they play.
inline constexpr std::array<absl::string_view, 5> kHouseBotNames = {"idle", "wanderer", "gunner",
                                                                    "gatherer", "hunter"};

// Every default under a version of the rules. Name, start, mode and end have none.
const v1::SeasonSettings& DefaultSettings(uint32_t version = kRulesVersion);

// `given` laid over `base`, with its name and map in their clean forms. Refuses a setting that is
// missing, out of range or at odds with another with `invalid_setting`, and a bad map with
// `invalid_map`, naming the season file's key. What may change when is for the season's rules.
absl::StatusOr<v1::SeasonSettings> CompleteSettings(
    const v1::SeasonSettings& given, const v1::SeasonSettings& base = DefaultSettings(),
    uint32_t version = kRulesVersion);

// The same for a match on its own, whose map must have ground for `seats` players.
absl::StatusOr<v1::MatchSettings> CompleteMatchSettings(const v1::MatchSettings& given,
                                                        uint32_t seats,
                                                        uint32_t version = kRulesVersion);

inline bool TakesSubmissions(const v1::SeasonSettings& settings) {
  return settings.bots() == v1::BOTS_SUBMITTED || settings.bots() == v1::BOTS_EITHER;
}

// The limits on a submitted bot: the season's, and the default for any that it does not set.
v1::SubmissionSettings LimitsOnBots(const v1::SeasonSettings& settings);

// How long before their deadline a punctual player checks in: the grace or, in a season without
// one, the margin that our clients leave.
int64_t CheckInWindowSeconds(const v1::CheckInSettings& settings);

// The most items that a match under `settings` places.
int MostItems(const v1::MatchSettings& settings);

}  // namespace darkforest
