#include "services/registry/rules/due.h"

#include <algorithm>
#include <string>

#include "common/base/status.h"

namespace darkforest::registry {
namespace {

// What an earlier event has left to be done at once.
std::optional<Due> NextOwed(const Season& season) {
  const v1::SeasonFacts& facts = season.facts();
  if (facts.owed_secret() != 0)
    return Due{Due::kNewSecret, season.last_time(), PlayerNumber(facts.owed_secret())};
  if (const auto& running = season.running();
      !running.empty() && running.begin()->first <= facts.last_abandoned_match()) {
    return Due{Due::kVoiding, season.last_time(), kNobody, running.begin()->first};
  }
  if (facts.has_owed_disqualification()) {
    return Due{Due::kPutOut, season.last_time(), PlayerOf(facts.owed_disqualification())};
  }
  return std::nullopt;
}

std::optional<Instant> TimeOfEnd(const Season& season) {
  const v1::SeasonSettings& settings = season.settings();
  if (settings.has_rounds() && season.facts().rounds() >= settings.rounds() &&
      season.running().empty()) {
    return season.last_time();
  }
  if (settings.has_end()) return Instant(settings.end());
  if (settings.mode() == v1::MODE_LAST_STANDING && season.roster().active().size() <= 1) {
    return season.start();
  }
  return std::nullopt;
}

std::optional<Instant> TimeOfFreeze(const Season& season) {
  const v1::SeasonSettings& settings = season.settings();
  if (settings.freeze_seconds() == 0 || season.frozen()) return std::nullopt;
  return std::max(Instant(settings.end()) - settings.freeze_seconds(), season.start());
}

v1::Event FreezeEvent() {
  v1::Event event;
  event.mutable_results_frozen();
  return event;
}

v1::Event DisqualificationOf(const Season& season, PlayerNumber player, v1::OutCause cause) {
  v1::Event event;
  v1::Disqualified& disqualified = *event.mutable_disqualified();
  season.roster().SetPlayerAndName(disqualified, player);
  disqualified.set_cause(cause);
  return event;
}

v1::Event DropOf(const v1::CheckInQueued& queued, absl::string_view reason) {
  v1::Event event;
  v1::CheckInDropped& dropped = *event.mutable_check_in_dropped();
  dropped.set_player(queued.player());
  dropped.set_name(queued.name());
  dropped.set_reason(std::string(reason));
  return event;
}

v1::Event ReleaseOf(const Season& season, Instant now, const SecretReveal& reveal) {
  const v1::CheckInQueued& queued = season.check_in_queue().front();
  const CheckInAttempt attempt{PlayerOf(queued), queued.nonce(), BytesOrZeros(queued.entropy())};
  Decision check_in = DecideCheckIn(season, now, attempt, reveal);
  return check_in.ok() ? *std::move(check_in) : DropOf(queued, ReasonOf(check_in.status()));
}

}  // namespace

Instant SeasonTime(const Season& season, Instant now) {
  if (const auto deadline = season.roster().FirstDeadline(); deadline && season.CreditsSilence()) {
    now = std::min(now, std::max(season.SilentSince(), deadline->time - 1));
  }
  return std::max(now, season.last_time());
}

Instant ExpiryOf(const v1::CheckInQueued& queued) {
  return Instant((queued.arrived_at_ms() + 999) / 1000) + kLongestQueuedSeconds;
}

std::optional<Due> NextDue(const Season& season, Instant until, Instant now) {
  std::optional<Due> next = NextOwed(season);
  if (next) return next;
  const Instant present = season.last_time();
  const auto consider = [&](Due::Kind kind, Instant time, PlayerNumber player) {
    time = std::max(time, present);
    if (time <= std::max(until, present) && (!next || time < next->time)) {
      next = Due{kind, time, player};
    }
  };
  if (!season.ended()) {
    if (const auto deadline = season.roster().FirstDeadline()) {
      consider(Due::kLapse, deadline->time, deadline->player);
    }
    if (const auto freeze = TimeOfFreeze(season)) consider(Due::kFreeze, *freeze, kNobody);
    if (const auto end = TimeOfEnd(season)) consider(Due::kEnd, *end, kNobody);
  }
  if (!season.check_in_queue().empty()) {
    const v1::CheckInQueued& first = season.check_in_queue().front();
    if (season.facts().released() > 0) consider(Due::kRelease, present, PlayerOf(first));
    if (season.ended()) consider(Due::kDrop, present, PlayerOf(first));
    if (ExpiryOf(first) <= now) {
      consider(Due::kDrop, std::min(ExpiryOf(first), until), PlayerOf(first));
    }
  }
  return next;
}

v1::Event DecideDue(const Season& season, const Due& due, const SecretReveal& reveal) {
  switch (due.kind) {
    case Due::kNewSecret:
      return ReplacementOf(season, due.player, reveal.next_commitment);
    case Due::kVoiding:
      return *DecideVoiding(season, due.match, season.facts().abandoned_because(), reveal.secret);
    case Due::kPutOut:
      return DisqualificationOf(season, due.player, season.facts().owed_disqualification().cause());
    case Due::kLapse:
      return DisqualificationOf(season, due.player, v1::OUT_CAUSE_MISSED);
    case Due::kFreeze:
      return FreezeEvent();
    case Due::kEnd:
      return EndOf(season, /*by_admin=*/false);
    case Due::kRelease:
      return ReleaseOf(season, due.time, reveal);
    case Due::kDrop:
      return DropOf(season.check_in_queue().front(), season.ended() ? "ended" : "no_random");
  }
  return {};
}

}  // namespace darkforest::registry
