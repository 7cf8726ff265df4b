#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "tools/sandbox/confined_command.h"

namespace darkforest {

// A thread that holds every sandbox to its limits, even while nobody waits for its answer.
class Patrol {
 public:
  // Visits the command for as long as it exists. Any thread may call.
  void Add(const std::shared_ptr<ConfinedCommand>& command);

 private:
  void Run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any stopped_;
  std::vector<std::weak_ptr<ConfinedCommand>> commands_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace darkforest
