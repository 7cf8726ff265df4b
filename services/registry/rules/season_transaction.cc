#include "services/registry/rules/season_transaction.h"

#include <algorithm>
#include <optional>

#include "common/base/check.h"
#include "common/game/roll.h"
#include "services/registry/rules/decisions.h"

namespace darkforest::registry {

bool IsOutage(const Season& season, absl::Time last_running, absl::Time now) {
  return season.CreditsOutages() &&
         now - last_running >= ShortestOutage(season.settings().check_in());
}

bool SeasonTransaction::CreditOutage(absl::Time last_running, size_t most_events) {
  if (!IsOutage(season_, last_running, now_)) return true;
  // Any event shows that a registry was running, and no deadline runs before the start.
  const Instant from = std::max({InstantOf(last_running), season_.last_time(), season_.start()});
  const int64_t gap = InstantOf(now_) - from;
  std::optional<v1::Event> outage = DecideGap(season_, v1::OUTAGE_CAUSE_REGISTRY, gap);
  if (!outage) return true;
  if (!SettleUntil(from, Silence::kHoldsDeadlines, most_events)) return false;
  if (!season_.ended()) Record(*outage, SeasonTime(season_, from) + gap);
  return true;
}

bool SeasonTransaction::Settle(size_t most_events) {
  return SettleUntil(InstantOf(now_), Silence::kHoldsDeadlines, most_events);
}

void SeasonTransaction::RecordRestore(bool rewound) {
  v1::Event event;
  event.mutable_restored()->set_rewound(rewound);
  Record(event, season_.last_time());
}

void SeasonTransaction::RecordRestart(bool voids_matches) {
  v1::Event event;
  event.mutable_restarted()->set_voids_matches(voids_matches);
  Record(event, season_.last_time());
}

Instant SeasonTransaction::Begin() {
  Settle();
  return SeasonTime(season_, InstantOf(now_));
}

Instant SeasonTransaction::BeginAfterSilence() {
  Settle();
  const Instant now = std::max(InstantOf(now_), season_.last_time());
  if (std::optional<v1::Event> outage = DecideSilence(season_, now)) Record(*outage, now);
  SettleUntil(now, Silence::kIsOver, kNoLimit);
  return now;
}

void SeasonTransaction::Record(v1::Event& event, Instant time, const v1::EventSecrets& secrets) {
  event.set_number(season_.last_event() + 1);
  event.set_time(time.value());
  DF_CHECK(season_.Apply(event, secrets).ok());
  sink_.Append(event, secrets);
}

absl::Status SeasonTransaction::Conclude(Decision decision, Instant time,
                                         const v1::EventSecrets& secrets) {
  if (!decision.ok()) return decision.status();
  Record(*decision, time, secrets);
  Settle();
  return absl::OkStatus();
}

Bytes32 SeasonTransaction::DrawSecret(v1::EventSecrets& secrets) {
  const Bytes32 secret = entropy_.NextBytes32();
  secrets.set_secret(AsString(secret));
  return Commitment(Secret(secret));
}

bool SeasonTransaction::SettleUntil(Instant now, Silence silence, size_t most_events) {
  for (size_t recorded = 0;; ++recorded) {
    const Instant until = silence == Silence::kIsOver ? now : SeasonTime(season_, now);
    const std::optional<Due> due = NextDue(season_, until, now);
    if (!due) return true;
    if (recorded == most_events) return false;
    RecordDue(*due);
  }
}

void SeasonTransaction::RecordDue(const Due& due) {
  SecretReveal reveal;
  v1::EventSecrets secrets;
  if (due.kind == Due::kRelease || due.kind == Due::kNewSecret) {
    reveal = {season_.roster()[due.player].secret, DrawSecret(secrets)};
  } else if (due.kind == Due::kVoiding) {
    reveal.secret = season_.SeedOf(due.match);
  }
  v1::Event event = DecideDue(season_, due, reveal);
  Record(event, due.time, secrets);
  if (due.kind == Due::kLapse) ++lapses_;
}

}  // namespace darkforest::registry
