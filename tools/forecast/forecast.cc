#include "tools/forecast/forecast.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "absl/strings/str_format.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/game/roll.h"
#include "services/registry/rules/check_in_effect.h"

namespace darkforest {
namespace {

constexpr int64_t kMinute = 60;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;

// Follows a fixed number of punctual players, who stand for all those still in. Each that goes out
// lowers the share of survivors and is replaced by a copy of another, so the last few of a million
// are simulated as well as the first.
class Cohort {
 public:
  Cohort(const v1::CheckInSettings& settings, size_t size)
      : settings_(settings), members_(size, Punctual(0, settings.interval_seconds(), 0)) {}

  int64_t now() const { return now_; }
  double share_left() const { return share_left_; }

  // Plays the earliest check-in.
  void Advance() {
    std::ranges::pop_heap(members_, std::greater(), &Member::checks_in_at);
    Member& member = members_.back();
    now_ = member.checks_in_at;
    const int32_t outcome = Roll(random_.NextBytes32(), 0, Address{}, settings_);
    const registry::CheckInEffect effect =
        registry::EffectOfCheckIn(settings_, registry::Instant(member.deadline),
                                  member.early_streak, outcome, registry::Instant(now_));
    if (effect.out_cause == v1::OUT_CAUSE_UNSPECIFIED) {
      member = Punctual(now_, effect.deadline.value(), effect.early_streak);
    } else {
      share_left_ *= 1 - 1.0 / members_.size();
      member = members_[random_.Below(members_.size() - 1)];
    }
    std::ranges::push_heap(members_, std::greater(), &Member::checks_in_at);
  }

 private:
  struct Member {
    int64_t checks_in_at;
    int64_t deadline;
    uint32_t early_streak;
  };

  // Without grace, the best that a player can do is the last second.
  Member Punctual(int64_t now, int64_t deadline, uint32_t early_streak) const {
    const int64_t lead = std::max<int64_t>(settings_.grace_seconds(), 1);
    return {std::max(now, deadline - lead), deadline, early_streak};
  }

  const v1::CheckInSettings& settings_;
  std::vector<Member> members_;
  Random random_{SeedFromNumber(0)};
  int64_t now_ = 0;
  double share_left_ = 1;
};

// The chance that at most one of `players` is left, if each is with the chance `share`.
double ChanceOfEnd(double players, double share) {
  return std::pow(1 - share, players - 1) * (1 + (players - 1) * share);
}

// As many members as can be followed to the end with about `rolls` rolls.
size_t CohortSize(const v1::CheckInSettings& settings, uint32_t players, int64_t rolls) {
  const double risk = 1.0 * settings.disqualification_chance() / settings.precision();
  return std::clamp(rolls * risk / std::log(2.0 * players), 20.0, rolls / 100.0);
}

struct ShareAt {
  int64_t time;
  double share;
};

int64_t StepFor(int64_t horizon) {
  for (const int64_t step : {int64_t{1}, kMinute, kHour}) {
    if (horizon <= 100 * step) return step;
  }
  return kDay * (1 + horizon / (1000 * kDay));
}

void AddSurvivors(const std::vector<ShareAt>& curve, v1::Forecast& forecast) {
  const int64_t step = StepFor(forecast.horizon_seconds());
  for (int64_t time = 0; time < forecast.horizon_seconds() + step; time += step) {
    const auto after = std::ranges::upper_bound(curve, time, {}, &ShareAt::time);
    v1::Forecast::Survivors& survivors = *forecast.add_survivors();
    survivors.set_after_seconds(time);
    survivors.set_players(forecast.players() * std::prev(after)->share);
  }
}

std::string InWords(int64_t seconds) {
  const auto in = [seconds](int64_t unit, absl::string_view units) {
    return absl::StrFormat("%.*f %s", seconds < 10 * unit ? 1 : 0, 1.0 * seconds / unit, units);
  };
  if (seconds >= 2 * kDay) return in(kDay, "days");
  if (seconds >= 2 * kHour) return in(kHour, "hours");
  return in(kMinute, "minutes");
}

}  // namespace

absl::StatusOr<v1::Forecast> ForecastSeason(const v1::SeasonSettings& settings, uint32_t players,
                                            ForecastEffort effort) {
  if (settings.mode() == v1::MODE_ARENA_ONLY) {
    return Refusal(absl::StatusCode::kInvalidArgument, "no_check_ins",
                   "nobody goes out of an arena_only season, which lasts until its end; forecast a "
                   "season with check-ins");
  }
  if (players < 2 || players > limits::kPlayersPerSeason) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_players", "a forecast is for 2 to ",
                   limits::kPlayersPerSeason, " players");
  }
  const int64_t rolls = effort == ForecastEffort::kQuick ? 150'000 : 1'000'000;
  Cohort cohort(settings.check_in(), CohortSize(settings.check_in(), players, rolls));
  v1::Forecast forecast;
  forecast.set_players(players);
  std::vector<ShareAt> curve = {{0, 1}};
  for (int64_t roll = 0; roll < 2 * rolls && forecast.long_seconds() == 0; ++roll) {
    cohort.Advance();
    if (cohort.share_left() == curve.back().share) continue;
    curve.push_back({cohort.now(), cohort.share_left()});
    const double chance = ChanceOfEnd(players, cohort.share_left());
    const int64_t now = std::max<int64_t>(cohort.now(), 1);
    if (chance >= 0.1 && forecast.short_seconds() == 0) forecast.set_short_seconds(now);
    if (chance >= 0.5 && forecast.likely_seconds() == 0) forecast.set_likely_seconds(now);
    if (chance >= 0.9) forecast.set_long_seconds(now);
  }
  forecast.set_horizon_seconds(cohort.now());
  AddSurvivors(curve, forecast);
  return forecast;
}

std::string SummariseForecast(const v1::Forecast& forecast) {
  const std::string start = absl::StrCat("With ", forecast.players(), " punctual players, ");
  if (forecast.long_seconds() == 0) {
    return absl::StrFormat("%sabout %.0f are still in after %s; raise %s to end it sooner.", start,
                           std::ceil(forecast.survivors().rbegin()->players()),
                           InWords(forecast.horizon_seconds()), "check_in.disqualification_chance");
  }
  return absl::StrCat(start, "one is left after about ", InWords(forecast.likely_seconds()), " (",
                      InWords(forecast.short_seconds()), " to ", InWords(forecast.long_seconds()),
                      " in 8 seasons out of 10).");
}

}  // namespace darkforest
