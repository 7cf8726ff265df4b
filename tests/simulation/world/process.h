#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "absl/time/time.h"
#include "services/match/host/environment.h"
#include "tests/support/fake_scheduler.h"

namespace darkforest::simulation {

using Task = std::function<void()>;

// One program's share of the timeline. Its tasks wait while it is frozen, and never run once it is
// killed.
class Process : public host::Scheduler {
 public:
  explicit Process(FakeScheduler& timeline) : timeline_(timeline) {}

  void After(absl::Duration delay, Task task);

  void Kill() { alive_ = false; }
  void Freeze(absl::Duration span) { thaws_at_ = std::max(thaws_at_, Now() + span); }
  bool alive() const { return alive_; }
  bool running() const { return alive_ && Now() >= thaws_at_; }

  // While it is, the network carries none of its calls or their replies.
  void CutOff(absl::Duration span) { cut_off_until_ = Now() + span; }
  bool cut_off() const { return Now() < cut_off_until_; }

  absl::Time Now() const override { return timeline_.Now(); }
  std::unique_ptr<host::Alarm> NewAlarm(Task task) override;
  void RunAside(Task work, Task done) override;

 private:
  FakeScheduler& timeline_;
  bool alive_ = true;
  absl::Time thaws_at_ = absl::InfinitePast();
  absl::Time cut_off_until_ = absl::InfinitePast();
};

}  // namespace darkforest::simulation
