#include "services/registry/log/season_time.h"

#include <algorithm>

#include "services/registry/rules/decisions.h"

namespace darkforest::registry {
namespace {

// A season that is ahead of the clock gives up one part in this many of the time that passes.
constexpr int kSlowdown = 10;

// Negative if the clock was set back.
absl::Duration SinceNote(const SeasonRow& row, absl::Time clock) {
  return clock + row.clock_lead - row.noted_at;
}

}  // namespace

absl::Time SteadyTime(const SeasonRow& row, absl::Time clock) {
  if (row.last_event == 0) return clock;
  const absl::Duration passed = std::max(SinceNote(row, clock), absl::ZeroDuration());
  // A jump forward may be the clock being corrected, so all of it counts against `clock_lead`.
  const absl::Duration given_up = passed > kAbsence ? passed : passed / kSlowdown;
  return row.noted_at + passed - std::min(given_up, row.clock_lead);
}

absl::Duration UntilNote(const Season& season, const SeasonRow& row, absl::Time clock) {
  if (season.ended()) return absl::InfiniteDuration();
  absl::Duration every = kNoteEvery;
  // The time from one note to the next must never look like an outage.
  if (season.CreditsOutages()) {
    every = std::min(every, ShortestOutage(season.settings().check_in()) / 2.5);
  }
  const absl::Duration passed = SinceNote(row, clock);
  return passed < absl::ZeroDuration() ? passed : every - passed;
}

absl::Time LastInService(const SeasonRow& row) {
  return std::min(row.noted_at, row.failing_since.value_or(absl::InfiniteFuture()));
}

void NoteRunning(SeasonRow& row, absl::Time now, absl::Time clock) {
  // After an absence, players get a whole break in which to come back.
  if (row.break_began_at && now - row.noted_at > kAbsence) row.break_began_at = now;
  row.noted_at = absl::FromUnixMicros(absl::ToUnixMicros(now));
  row.clock_lead = absl::Trunc(now - clock, absl::Microseconds(1));
}

}  // namespace darkforest::registry
