#include "tools/sandbox/patrol.h"

#include "absl/time/time.h"

namespace darkforest {

void Patrol::Add(const std::shared_ptr<ConfinedCommand>& command) {
  const std::lock_guard lock(mutex_);
  commands_.push_back(command);
}

void Patrol::Run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    stopped_.wait_for(lock, stop, absl::ToChronoMilliseconds(kPatrolPeriod), [] { return false; });
    std::erase_if(commands_, [](const auto& command) { return command.expired(); });
    const std::vector<std::weak_ptr<ConfinedCommand>> commands = commands_;
    lock.unlock();
    for (const std::weak_ptr<ConfinedCommand>& each : commands) {
      if (const std::shared_ptr<ConfinedCommand> command = each.lock()) command->OnPatrol();
    }
  }
}

}  // namespace darkforest
