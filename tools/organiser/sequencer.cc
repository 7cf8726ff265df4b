#include "tools/organiser/sequencer.h"

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/base/time_text.h"

namespace darkforest {
namespace {

// A check-in waits 10 s, of which the relay and the registry need a part.
constexpr absl::Duration kLongestPeriod = absl::Seconds(7);

// A relay has a round a moment after its time, so ask until the next is due.
absl::StatusOr<v1::RandomSet> AwaitRound(const Beacon& beacon, uint64_t round,
                                         const std::stop_token& stop) {
  absl::StatusOr<v1::RandomSet> random = beacon.Draw(round);
  while (!random.ok() && beacon.RoundAt(absl::Now()) == round &&
         SleepUnlessStopped(absl::Milliseconds(250), stop)) {
    random = beacon.Draw(round);
  }
  return random;
}

absl::Status FeedRound(const Beacon& beacon, uint64_t round, const RegistryClient& registry,
                       const SequencerObserver& observer) {
  v1::SetRandomRequest request;
  DF_ASSIGN_OR_RETURN(*request.mutable_random(),
                      AwaitRound(beacon, round, registry.options().stop));
  DF_ASSIGN_OR_RETURN(const v1::SetRandomResponse stored, registry.SetRandom(request));
  observer.on_value(request.random(), stored.released());
  return absl::OkStatus();
}

bool MayPassByItself(const absl::Status& status) {
  // A value is invalid once it has been too long on its way.
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsResourceExhausted(status) || ReasonOf(status) == "invalid_random";
}

}  // namespace

absl::Status RunSequencer(const Beacon& beacon, const RegistryClient& registry,
                          const SequencerObserver& observer) {
  if (beacon.period() > kLongestPeriod) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "beacon_too_slow",
                   "this chain has a round every ", FormatSpan(beacon.period()),
                   " and a check-in waits only 10s; use one of at most ",
                   FormatSpan(kLongestPeriod), ", such as quicknet");
  }
  uint64_t round = 0;
  do {
    round = std::max(round + 1, beacon.RoundAt(absl::Now()));
    const absl::Status fed = FeedRound(beacon, round, registry, observer);
    if (ReasonOf(fed) == "ended" || registry.options().stop.stop_requested()) break;
    if (fed.ok()) continue;
    if (!MayPassByItself(fed)) return fed;
    observer.on_miss(round, fed);
  } while (SleepUnlessStopped(beacon.TimeOf(round + 1) - absl::Now(), registry.options().stop));
  return absl::OkStatus();
}

}  // namespace darkforest
