#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "common/system/thread_pool.h"
#include "darkforest/v1/runner_service.pb.h"
#include "tools/sandbox/sandboxed_bot.h"

namespace darkforest::runner {

// Keeps each player's process between matches, since starting one costs more than most matches do,
// and remembers how much memory their bot takes. It is for one thread.
class BotShelf {
 public:
  using Bot = std::unique_ptr<SandboxedBot>;

  BotShelf() { reaper_.Start({}); }
  ~BotShelf() { Trim(0, 0); }

  // The player's process, if it runs this version under these limits.
  Bot Take(const v1::VersionId& id, const v1::SubmissionSettings& limits);
  void Put(const v1::VersionId& id, const v1::SubmissionSettings& limits, Bot bot);

  // Ends a process without waiting for it.
  void Discard(Bot bot);

  // Ends those that have been idle longest, until the rest fit, and any that has been idle long.
  void Trim(int64_t most_bytes, int64_t most_bots);
  int64_t bytes() const { return bytes_; }

  void NoteMemory(const v1::VersionId& id, int64_t bytes);
  // The memory to set aside while a version plays: its limit until it has been measured, and then
  // well over the most that it has held.
  int64_t Allowance(const v1::VersionId& id, const v1::SubmissionSettings& limits) const;

 private:
  // A season's number and a player's.
  using Owner = std::pair<uint32_t, uint32_t>;

  struct Idle {
    Owner owner;
    std::string hash_and_limits;
    absl::Time since;
    int64_t bytes = 0;
    Bot bot;
  };

  struct Peak {
    std::string hash;
    int64_t bytes = 0;
  };

  Bot Remove(std::list<Idle>::iterator idle);

  // The oldest first.
  std::list<Idle> idle_;
  absl::flat_hash_map<Owner, std::list<Idle>::iterator> places_;
  int64_t bytes_ = 0;
  absl::flat_hash_map<Owner, Peak> peaks_;
  ThreadPool reaper_{{.most_threads = 1}};
};

}  // namespace darkforest::runner
