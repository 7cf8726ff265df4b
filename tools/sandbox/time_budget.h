#pragma once

#include <algorithm>

#include "absl/time/time.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest {

// The time that a bot has in one match. Each tick allows some CPU time, and as long again asleep.
// What it takes beyond those comes out of its overtime, and once that is gone it counts as hung. So
// one slow tick costs only that tick, and yet no bot can hold its match up for long.
class TimeBudget {
 public:
  struct Charge {
    absl::Duration cpu;
    absl::Duration allowed;
  };

  explicit TimeBudget(const v1::SubmissionSettings& limits)
      : tick_(absl::Milliseconds(limits.tick_cpu_ms())),
        setup_(absl::Milliseconds(limits.setup_cpu_ms())) {}

  // For a whole match.
  absl::Duration overtime() const { return std::max(60 * tick_, absl::Seconds(1)); }

  void BeginMatch() {
    allowed_ = tick_ + setup_;
    overtime_left_ = overtime();
    slept_ = absl::ZeroDuration();
  }

  // The bot's process is a new one, whose clock starts at zero.
  void RestartClock() { charged_ = absl::ZeroDuration(); }

  // What its clock may come to before its next answer, without its being hung.
  absl::Duration cpu_limit() const { return charged_ + allowed_ + overtime_left_; }

  // Returns false if it is now hung.
  bool AddSleep(absl::Duration span) {
    slept_ += span;
    return slept_ <= allowed_ + overtime_left_;
  }

  // It has answered, with `clock` used since its process began.
  Charge AddAnswer(absl::Duration clock) {
    const Charge charge = {clock - charged_, allowed_};
    const absl::Duration beyond = std::max({charge.cpu, slept_, allowed_}) - allowed_;
    overtime_left_ -= std::min(beyond, overtime_left_);
    charged_ = clock;
    allowed_ = tick_;
    slept_ = absl::ZeroDuration();
    return charge;
  }

 private:
  absl::Duration tick_;
  absl::Duration setup_;
  absl::Duration overtime_left_;
  // Its clock at its last answer.
  absl::Duration charged_;
  // For the answer that is to come.
  absl::Duration allowed_;
  absl::Duration slept_;
};

}  // namespace darkforest
