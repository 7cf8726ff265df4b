#include "services/match/server/host_metrics.h"

#include <string>

#include "common/rpc/log.h"

namespace darkforest {
namespace {

prometheus::Counter& VerdictCounter(Metrics& metrics, const std::string& verdict) {
  return metrics.Counter("darkforest_verdicts_total", "Chains of live matches, by verdict.",
                         {{"verdict", verdict}});
}

prometheus::Gauge& SeatGauge(Metrics& metrics, const std::string& state) {
  return metrics.Gauge("darkforest_seats",
                       "Living players, by whether their bot is connected, absent or submitted.",
                       {{"state", state}});
}

prometheus::Gauge& WaitingGauge(Metrics& metrics, const std::string& runner) {
  return metrics.Gauge("darkforest_matches_awaiting_runner",
                       "Matches whose submitted bots have no runner, or one that is late.",
                       {{"runner", runner}});
}

}  // namespace

HostMetrics::HostMetrics(Metrics& metrics)
    : lateness_(metrics.Histogram("darkforest_tick_lateness_seconds",
                                  "How long after the end of its window a tick closed.")),
      store_time_(metrics.Histogram("darkforest_tick_store_seconds",
                                    "How long a slot waited for its ticks to be stored.")),
      ticks_(metrics.Counter("darkforest_ticks_total", "Ticks played and stored.")),
      accepted_(VerdictCounter(metrics, "accepted")),
      refused_({{v1::VERDICT_KIND_LATE, &VerdictCounter(metrics, "late")},
                {v1::VERDICT_KIND_INVALID, &VerdictCounter(metrics, "invalid")},
                {v1::VERDICT_KIND_NOT_FIRST, &VerdictCounter(metrics, "not_first")}}),
      takeovers_(metrics.Counter("darkforest_takeovers_total",
                                 "Matches claimed with some of their ticks already stored.")),
      matches_(metrics.Gauge("darkforest_matches", "Matches that this host holds.")),
      connected_seats_(SeatGauge(metrics, "connected")),
      absent_seats_(SeatGauge(metrics, "absent")),
      submitted_seats_(SeatGauge(metrics, "submitted")),
      runners_(metrics.Gauge("darkforest_runner_streams", "Runners connected to this host.")),
      without_runner_(WaitingGauge(metrics, "none")),
      with_late_runner_(WaitingGauge(metrics, "late")) {}

void HostMetrics::Note(absl::string_view news) { LogInfo(news); }

void HostMetrics::Warn(absl::string_view trouble) { LogWarning(trouble); }

void HostMetrics::TickClosed(absl::Duration lateness) {
  lateness_.Observe(absl::ToDoubleSeconds(lateness));
}

void HostMetrics::TicksStored(int ticks, absl::Duration took) {
  ticks_.Increment(ticks);
  store_time_.Observe(absl::ToDoubleSeconds(took));
}

void HostMetrics::Holding(const host::Holdings& holdings) {
  matches_.Set(holdings.matches);
  connected_seats_.Set(holdings.connected_seats);
  absent_seats_.Set(holdings.absent_seats);
  submitted_seats_.Set(holdings.submitted_seats);
  runners_.Set(holdings.runners);
  without_runner_.Set(holdings.matches_without_runner);
  with_late_runner_.Set(holdings.matches_with_late_runner);
}

}  // namespace darkforest
