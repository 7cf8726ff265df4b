#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <stop_token>
#include <thread>

#include "clients/cpp/registry_client.h"

namespace darkforest::runner {

// Stores bots' logs in the registry, many to a call, on a thread of its own. While the registry is
// away they wait, and past a bound the oldest are dropped.
class LogSender {
 public:
  explicit LogSender(const RegistryClient& registry);

  // Any thread may call.
  void Add(v1::SeatLog log);

 private:
  void Run(const std::stop_token& stop);
  // Returns whether there were any.
  bool FillBatch(v1::StoreBotLogsRequest& batch);

  const RegistryClient& registry_;
  std::mutex mutex_;
  std::deque<v1::SeatLog> waiting_;
  size_t waiting_bytes_ = 0;
  std::jthread thread_;
};

}  // namespace darkforest::runner
