#pragma once

#include <map>
#include <string>
#include <vector>

#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"

namespace darkforest {

// What /metrics shows. Any thread may add or update a metric, and each lasts as long as this does.
// Asking again for a name with the same labels gives the same metric, but takes a lock: keep the
// reference.
class Metrics {
 public:
  using Labels = std::map<std::string, std::string>;

  prometheus::Counter& Counter(const std::string& name, const std::string& help,
                               const Labels& labels = {});
  prometheus::Gauge& Gauge(const std::string& name, const std::string& help,
                           const Labels& labels = {});
  // Of seconds, in buckets from 1 ms to 10 s.
  prometheus::Histogram& Histogram(const std::string& name, const std::string& help,
                                   const Labels& labels = {});

  // In Prometheus's text format.
  std::string ToText() const;

 private:
  prometheus::Registry registry_;
};

}  // namespace darkforest
