#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/rpc/metrics.h"
#include "common/rpc/rpc_server.h"
#include "common/system/thread_pool.h"
#include "services/registry/log/observer.h"
#include "services/registry/server/event_feeds.h"

namespace darkforest::registry {

// Turns what happens on a thread that writes into metrics, log lines and wake-ups.
class Monitor : public Observer {
 public:
  // `writes` names what this thread commits, and `others` are the threads that wait on leases.
  Monitor(RpcServer& server, EventFeeds& feeds, const std::string& writes,
          std::vector<ThreadPool*> others);

  void CommitBegan() override { commit_began_ = EventLoop::Now(); }
  void CommitEnded(const absl::Status& status) override;
  void Polled(const absl::Status& status) override;
  void Warn(absl::string_view sentence) override;
  void LogGrew(uint32_t season, const LogReach& reach) override;
  void LogRewound(uint32_t season) override;
  void LeasesChanged() override;
  void TookOver(MatchId match) override;

  // Whether the log has an event that this release cannot read. Any thread may ask.
  bool too_old() const { return too_old_; }

 private:
  RpcServer& server_;
  EventFeeds& feeds_;
  const std::vector<ThreadPool*> others_;
  prometheus::Histogram& commit_seconds_;
  prometheus::Counter& commit_failures_;
  prometheus::Counter& warnings_;
  prometheus::Counter& takeovers_;
  prometheus::Gauge& database_up_;
  absl::Time commit_began_;
  // So that a failure is logged when it begins and when it ends, not each time.
  bool commits_fail_ = false;
  bool polls_fail_ = false;
  std::atomic<bool> too_old_ = false;
};

}  // namespace darkforest::registry
