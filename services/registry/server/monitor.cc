#include "services/registry/server/monitor.h"

#include <utility>

#include "common/rpc/log.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {

Monitor::Monitor(RpcServer& server, EventFeeds& feeds, const std::string& writes,
                 std::vector<ThreadPool*> others)
    : server_(server),
      feeds_(feeds),
      others_(std::move(others)),
      commit_seconds_(server.metrics().Histogram("darkforest_commit_seconds",
                                                 "How long a commit took.", {{"writes", writes}})),
      commit_failures_(server.metrics().Counter("darkforest_commit_failures_total",
                                                "Commits that failed.", {{"writes", writes}})),
      warnings_(
          server.metrics().Counter("darkforest_log_faults_total",
                                   "Times that a log or snapshot was found damaged or rewound.")),
      takeovers_(server.metrics().Counter("darkforest_lease_takeovers_total",
                                          "Matches claimed from a host whose lease had run out.")),
      database_up_(
          server.metrics().Gauge("darkforest_database_up", "Whether the database answers.")) {}

void Monitor::CommitEnded(const absl::Status& status) {
  commit_seconds_.Observe(absl::ToDoubleSeconds(EventLoop::Now() - commit_began_));
  if (!status.ok()) commit_failures_.Increment();
  if (std::exchange(commits_fail_, !status.ok()) == !status.ok()) return;
  status.ok() ? LogInfo("writes succeed again") : LogError("writes fail: ", status.message());
}

void Monitor::Polled(const absl::Status& status) {
  database_up_.Set(status.ok() || IsTooOld(status) ? 1 : 0);
  if (IsTooOld(status)) {
    if (too_old_.exchange(true)) return;
    server_.SetReady(false);
    return LogError("this replica serves no more calls: ", status.message());
  }
  if (std::exchange(polls_fail_, !status.ok()) == !status.ok()) return;
  server_.SetReady(status.ok());
  status.ok() ? LogInfo("the database is back") : LogError("reads fail: ", status.message());
}

void Monitor::Warn(absl::string_view sentence) {
  warnings_.Increment();
  LogError(sentence);
}

void Monitor::LogGrew(uint32_t season, const LogReach& reach) {
  server_.loop().Post([&feeds = feeds_, season, reach] { feeds.LogGrew(season, reach); });
}

void Monitor::LogRewound(uint32_t season) {
  server_.loop().Post([&feeds = feeds_, season] { feeds.LogRewound(season); });
}

void Monitor::LeasesChanged() {
  for (ThreadPool* other : others_) other->PollNow();
}

void Monitor::TookOver(MatchId match) {
  takeovers_.Increment();
  LogWarning("match ", match.match, " of season ", match.season,
             " was taken over from a host that stopped renewing it");
}

}  // namespace darkforest::registry
