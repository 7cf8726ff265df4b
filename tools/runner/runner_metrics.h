#pragma once

#include "common/rpc/metrics.h"

namespace darkforest::runner {

struct RunnerMetrics {
  Metrics& all;
  prometheus::Gauge& matches = all.Gauge("darkforest_runner_matches", "Matches that it holds");
  prometheus::Gauge& waiting = all.Gauge("darkforest_runner_matches_waiting",
                                         "Matches that are offered, and that no runner has taken");
  prometheus::Gauge& memory =
      all.Gauge("darkforest_runner_memory_bytes", "What its bots hold, whether playing or idle");
  prometheus::Counter& ticks =
      all.Counter("darkforest_runner_bot_ticks_total", "Turns of its bots");
  prometheus::Counter& lost_ticks =
      all.Counter("darkforest_runner_lost_ticks_total", "Turns that its bots lost");
  prometheus::Counter& starts =
      all.Counter("darkforest_runner_bot_starts_total", "Bots that it has started for a match");
  prometheus::Counter& released = all.Counter("darkforest_runner_matches_released_total",
                                              "Matches that it could not run, and handed back");
  prometheus::Counter& checks =
      all.Counter("darkforest_runner_checks_total", "Versions that it has built and tried");
};

}  // namespace darkforest::runner
