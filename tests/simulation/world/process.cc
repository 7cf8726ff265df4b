#include "tests/simulation/world/process.h"

#include <utility>

namespace darkforest::simulation {
namespace {

class ProcessAlarm : public host::Alarm {
 public:
  ProcessAlarm(Process& process, Task task) : process_(process), task_(std::move(task)) {}

  void SetAt(absl::Time when) override {
    setting_ = std::make_shared<bool>();
    process_.After(when - process_.Now(), [this, setting = std::weak_ptr(setting_)] {
      if (!setting.expired()) task_();
    });
  }
  void Cancel() override { setting_.reset(); }

 private:
  Process& process_;
  const Task task_;
  std::shared_ptr<bool> setting_;
};

}  // namespace

void Process::After(absl::Duration delay, Task task) {
  timeline_.After(delay, [this, task = std::move(task)]() mutable {
    if (running()) {
      task();
    } else if (alive_) {
      After(thaws_at_ - Now(), std::move(task));
    }
  });
}

std::unique_ptr<host::Alarm> Process::NewAlarm(Task task) {
  return std::make_unique<ProcessAlarm>(*this, std::move(task));
}

void Process::RunAside(Task work, Task done) {
  After(absl::Milliseconds(2), [work = std::move(work), done = std::move(done)] {
    work();
    done();
  });
}

}  // namespace darkforest::simulation
