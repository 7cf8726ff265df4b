#include "clients/web/workers.h"

#include <latch>

#include "gtest/gtest.h"

namespace darkforest::web {
namespace {

TEST(Workers, RunsTasksSideBySideAndQueuesOnlySoMany) {
  std::latch started(2);
  std::latch released(1);
  std::latch queued_ran(1);
  Workers workers(/*most_threads=*/2, /*most_waiting=*/1);
  const auto block = [&] {
    started.count_down();
    released.wait();
  };
  EXPECT_TRUE(workers.Add(block));
  EXPECT_TRUE(workers.Add(block));
  started.wait();

  EXPECT_TRUE(workers.Add([&] { queued_ran.count_down(); }));
  EXPECT_FALSE(workers.Add([] {}));
  released.count_down();
  queued_ran.wait();
}

}  // namespace
}  // namespace darkforest::web
