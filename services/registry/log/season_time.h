#pragma once

#include "absl/time/time.h"
#include "services/registry/log/store.h"
#include "services/registry/rules/season.h"

// A season's time is the database's clock, except that it never runs backwards. When the clock is
// set back the season goes on from where it was, a little slower, until the clock has caught up.
namespace darkforest::registry {

// How often a registry notes that it is running, unless a season's grace is very short.
inline constexpr absl::Duration kNoteEvery = absl::Seconds(2);

// A longer gap between notes means that no registry was there.
inline constexpr absl::Duration kAbsence = absl::Seconds(5);

// The season's time when the database's clock reads `clock`.
absl::Time SteadyTime(const SeasonRow& row, absl::Time clock);

// How long it is until the next note is due; zero or less once it is.
absl::Duration UntilNote(const Season& season, const SeasonRow& row, absl::Time clock);
inline bool IsNoteDue(const Season& season, const SeasonRow& row, absl::Time clock) {
  return UntilNote(season, row, clock) <= absl::ZeroDuration();
}

// The last time at which a registry is known to have been able to store a check-in.
absl::Time LastInService(const SeasonRow& row);

// Notes that a registry is running at `now`, the season's time for `clock`.
void NoteRunning(SeasonRow& row, absl::Time now, absl::Time clock);

}  // namespace darkforest::registry
