#pragma once

#include <map>

#include "common/rpc/metrics.h"
#include "services/match/host/environment.h"

namespace darkforest {

// Tells the log and /metrics what a host is doing.
class HostMetrics : public host::Monitor {
 public:
  explicit HostMetrics(Metrics& metrics);

  void Note(absl::string_view news) override;
  void Warn(absl::string_view trouble) override;
  void TickClosed(absl::Duration lateness) override;
  void TicksStored(int ticks, absl::Duration took) override;
  void ChainsAccepted(int chains) override { accepted_.Increment(chains); }
  void ChainRefused(v1::VerdictKind kind) override { refused_.at(kind)->Increment(); }
  void TookOver() override { takeovers_.Increment(); }
  void Holding(const host::Holdings& holdings) override;

 private:
  prometheus::Histogram& lateness_;
  prometheus::Histogram& store_time_;
  prometheus::Counter& ticks_;
  prometheus::Counter& accepted_;
  std::map<v1::VerdictKind, prometheus::Counter*> refused_;
  prometheus::Counter& takeovers_;
  prometheus::Gauge& matches_;
  prometheus::Gauge& connected_seats_;
  prometheus::Gauge& absent_seats_;
  prometheus::Gauge& submitted_seats_;
  prometheus::Gauge& runners_;
  prometheus::Gauge& without_runner_;
  prometheus::Gauge& with_late_runner_;
};

}  // namespace darkforest
