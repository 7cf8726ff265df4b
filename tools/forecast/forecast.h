#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "darkforest/v1/forecast.pb.h"
#include "darkforest/v1/settings.pb.h"

// How long a season will last, by simulation with the registry's own rolls and check-in rules. The
// same input gives the same answer. `settings` must be complete.
namespace darkforest {

// A quick forecast is good to a few percent. Neither kind's cost depends much on the players.
enum class ForecastEffort { kQuick, kCareful };

// Refuses an arena_only season with `no_check_ins`, and under 2 players with `invalid_players`.
absl::StatusOr<v1::Forecast> ForecastSeason(const v1::SeasonSettings& settings, uint32_t players,
                                            ForecastEffort effort);

// One sentence, such as "With 5000 punctual players, one is left after about 425 days (...)."
std::string SummariseForecast(const v1::Forecast& forecast);

// `settings` with check-in rules under which `players` are likely down to one after `length`. It
// keeps the rules' proportions, and an interval that people can live with where the length allows.
// Refuses a length that no settings reach with `invalid_length`.
absl::StatusOr<v1::SeasonSettings> FitToLength(const v1::SeasonSettings& settings, uint32_t players,
                                               absl::Duration length);

}  // namespace darkforest
