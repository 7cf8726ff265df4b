#include <algorithm>
#include <cmath>

#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/game/settings.h"
#include "tools/forecast/forecast.h"

namespace darkforest {
namespace {

// Longest first. Each keeps the default proportions in whole seconds.
constexpr int64_t kRoundIntervals[] = {86400, 43200, 28800, 21600, 14400, 7200, 3600,
                                       1800,  1200,  600,   240,   120,   48,   24};
constexpr absl::Duration kLongestFit = absl::Hours(5 * 365 * 24);
constexpr int kFittingRounds = 8;

// The default rules, sped up to `interval`.
void ScaleTo(int64_t interval, v1::CheckInSettings& settings) {
  const v1::CheckInSettings& defaults = DefaultSettings().check_in();
  const auto scaled = [&](int64_t span) { return span * interval / defaults.interval_seconds(); };
  settings.set_interval_seconds(interval);
  settings.set_grace_seconds(scaled(defaults.grace_seconds()));
  settings.set_early_cap_seconds(scaled(defaults.early_cap_seconds()));
  settings.set_outcome_unit_seconds(scaled(defaults.outcome_unit_seconds()));
  settings.set_outcome_range(defaults.outcome_range());
  settings.set_precision(defaults.precision());
}

}  // namespace

absl::StatusOr<v1::SeasonSettings> FitToLength(const v1::SeasonSettings& settings, uint32_t players,
                                               absl::Duration length) {
  // With fewer check-ins than this, each would be too likely to disqualify.
  const double e_foldings = std::log(std::max(players, 2U));
  const int64_t check_ins = std::max(12.0, 2 * e_foldings);
  const int64_t seconds = absl::ToInt64Seconds(length);
  const auto* interval = std::ranges::find_if(
      kRoundIntervals, [&](int64_t each) { return each * check_ins <= seconds; });
  if (interval == std::end(kRoundIntervals) || length > kLongestFit) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_length", "a season of ", players,
                   " players can be fitted to last from ",
                   FormatSpan(absl::Seconds(*std::rbegin(kRoundIntervals) * check_ins)), " to ",
                   FormatSpan(kLongestFit));
  }

  v1::SeasonSettings fitted = settings;
  v1::CheckInSettings& rules = *fitted.mutable_check_in();
  ScaleTo(*interval, rules);
  // Survivors fall by the factor exp(-hazard) with each check-in, so the length goes as 1/hazard.
  double hazard = e_foldings * *interval / seconds;
  for (int round = 0; round < kFittingRounds; ++round) {
    rules.set_disqualification_chance(std::lround(-std::expm1(-hazard) * rules.precision()));
    DF_ASSIGN_OR_RETURN(const v1::Forecast forecast,
                        ForecastSeason(fitted, players, ForecastEffort::kQuick));
    const double overrun = 1.0 * forecast.likely_seconds() / seconds;
    if (std::abs(overrun - 1) < 0.02) break;
    hazard *= forecast.likely_seconds() == 0 ? 2 : overrun;
  }
  return fitted;
}

}  // namespace darkforest
