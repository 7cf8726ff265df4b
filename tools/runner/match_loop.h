#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "clients/cpp/registry_client.h"
#include "common/system/thread_pool.h"
#include "tools/pipes/descriptor.h"
#include "tools/runner/bot_shelf.h"
#include "tools/runner/build_cache.h"
#include "tools/runner/held_match.h"
#include "tools/runner/host_link.h"
#include "tools/runner/inbox.h"
#include "tools/runner/log_sender.h"
#include "tools/runner/runner_metrics.h"
#include "tools/sandbox/sandbox.h"

namespace darkforest::runner {

// Takes the matches that there is room for, and plays them all on one thread of its own. Destroying
// it hands them back.
class MatchLoop {
 public:
  // `spare_bytes` says how much of `memory_bytes` to leave for other work.
  MatchLoop(const RegistryClient& registry, Sandbox& sandbox, int64_t memory_bytes,
            std::function<int64_t()> spare_bytes, RunnerMetrics& metrics);
  ~MatchLoop();

  // Any thread may call these. A match service whose stream ends is forgotten.
  void Connect(const std::string& address);
  std::vector<std::string> addresses() const;

 private:
  struct Offered {
    v1::MatchOffer offer;
    absl::Time since;
  };

  struct Host {
    // Both are by the number of the offer.
    std::map<uint64_t, Offered> offers;
    std::map<uint64_t, std::shared_ptr<HeldMatch>> matches;
    v1::RunMatchesRequest request;
    absl::Time answered_at;
    absl::Time sent_at;
    std::unique_ptr<HostLink> link;
  };

  // What the seats that are playing take.
  struct Load {
    int64_t bots = 0;
    int64_t lockstep_bots = 0;
    int64_t allowed_bytes = 0;
    int64_t held_bytes = 0;
  };

  void Run(const std::stop_token& stop);
  void AwaitEvents();
  void Hear(const std::string& address, const v1::RunMatchesResponse& response);
  void Forget(const std::string& address);
  void StartBots(const std::shared_ptr<HeldMatch>& match);
  absl::StatusOr<BotShelf::Bot> StartBot(const v1::VersionId& id,
                                         const v1::SubmissionSettings& limits);
  void Send(Host& host);
  void Release(Host& host, uint64_t offer, const absl::Status& why);

  // These are in admission.cc.
  Load Weigh();
  void Admit(Load load);
  // The offer that has waited longest, of those that may be taken now.
  std::pair<Host*, const Offered*> NextOffer();
  // Returns whether it handed a match back.
  bool Shed(const Load& load);

  const RegistryClient& registry_;
  Sandbox& sandbox_;
  const int64_t memory_bytes_;
  const std::function<int64_t()> spare_bytes_;
  const int64_t most_bots_;
  const int64_t most_lockstep_bots_;
  RunnerMetrics& metrics_;

  mutable std::mutex mutex_;
  std::vector<std::string> addresses_;

  Descriptor events_;
  Inbox inbox_;
  BuildCache builds_;
  LogSender logs_;
  BotShelf shelf_;
  const HeldMatch::Surroundings around_;
  std::map<std::string, Host> hosts_;
  // By season and match, when one that was handed back may be taken again.
  std::map<std::pair<uint32_t, uint32_t>, absl::Time> shunned_;
  absl::Time now_;
  absl::Time next_admission_;
  bool warned_of_size_ = false;
  absl::Status last_link_failure_;
  ThreadPool starters_{{.most_threads = 4}};
  std::jthread thread_;
};

}  // namespace darkforest::runner
