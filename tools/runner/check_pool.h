#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/time/time.h"
#include "clients/cpp/registry_client.h"
#include "tools/runner/runner_metrics.h"
#include "tools/sandbox/sandbox.h"

namespace darkforest::runner {

// Builds and tries versions, each on a thread of its own, and reports how they did. It is for one
// thread, but for reserved_bytes.
class CheckPool {
 public:
  // Checks take up to half of `memory_bytes`, though there is always room for one.
  CheckPool(const RegistryClient& registry, Sandbox& sandbox, std::string runner_id,
            int64_t memory_bytes, RunnerMetrics& metrics);
  ~CheckPool();

  // Sets `checking` and `wants_check`.
  void Describe(v1::AwaitWorkRequest& request);

  void Start(v1::ClaimedCheck claim);

  // Waits until a check has ended since the last Describe, or for `span`.
  void AwaitAnEnd(absl::Duration span);

  // The memory that matches must leave for the running checks, or else for the next.
  int64_t reserved_bytes() const;

 private:
  struct Running {
    v1::VersionId id;
    absl::Time since;
    std::atomic<bool> given_up = false;
    bool done = false;
    std::jthread thread;
  };

  absl::Status Check(const v1::ClaimedCheck& claim, const std::stop_token& stop);
  void AwaitRecovery(const std::stop_token& stop);

  const RegistryClient& registry_;
  Sandbox& sandbox_;
  const std::string runner_id_;
  const int64_t most_bytes_;
  const size_t usual_checks_;
  RunnerMetrics& metrics_;
  std::atomic<int64_t> count_ = 0;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::list<Running> running_;
};

}  // namespace darkforest::runner
