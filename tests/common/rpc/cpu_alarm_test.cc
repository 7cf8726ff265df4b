#include "common/rpc/cpu_alarm.h"

#include <stop_token>
#include <thread>

#include "absl/time/time.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

TEST(CpuAlarm, WakesForAnotherThreadsWorkOrARingAndOtherwiseSleepsOn) {
  // An alarm changes its thread's signal mask, so it gets a thread of its own.
  const std::jthread waiter([] {
    CpuAlarm alarm;
    EXPECT_FALSE(alarm.Await(absl::Hours(1), absl::Milliseconds(10)));
    alarm.Ring();
    EXPECT_TRUE(alarm.Await(absl::Hours(1), absl::Hours(1)));
    const std::jthread worker([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
    EXPECT_TRUE(alarm.Await(absl::Milliseconds(10), absl::Hours(1)));
  });
}

}  // namespace
}  // namespace darkforest
