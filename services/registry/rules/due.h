#pragma once

#include <cstdint>
#include <optional>

#include "common/base/bytes.h"
#include "darkforest/v1/events.pb.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/season.h"

// The events that nobody asks for: time brings them, or the event before. Each has the time at
// which it fell due, however late it is recorded, so no result depends on when a heartbeat ran.
namespace darkforest::registry {

// The season's time when the registry's clock says `now`. It never runs backwards. And while a
// sequencer is silent it stops short of the next deadline, because whether that deadline stands or
// is credited depends on how long the silence turns out to be.
Instant SeasonTime(const Season& season, Instant now);

struct Due {
  // Of those due in the same second, the first kind goes first.
  enum Kind {
    kNewSecret,  // after a restore
    kVoiding,    // after a restore, or a restart that follows a long gap
    kPutOut,     // after the check-in or ban that caused it
    kLapse,
    kFreeze,
    kEnd,
    kRelease,  // the first queued check-in has its value
    kDrop,     // it has been queued too long, or the season has ended
  };
  Kind kind;
  Instant time;
  PlayerNumber player;
  // Only for a voiding.
  uint32_t match = 0;
};

// The next event due by the season's time `until`. Queued check-ins expire by the clock, `now`.
std::optional<Due> NextDue(const Season& season, Instant until, Instant now);

// The second at which a queued check-in expires.
Instant ExpiryOf(const v1::CheckInQueued& queued);

// The event for `due`. A release uses all of `reveal`, a new secret only the commitment, and a
// voiding takes the secret as the match's seed.
v1::Event DecideDue(const Season& season, const Due& due, const SecretReveal& reveal);

}  // namespace darkforest::registry
