#include "common/system/thread_pool.h"

#include <latch>

#include "gtest/gtest.h"

namespace darkforest {
namespace {

TEST(ThreadPool, RunsTasksSideBySideAndIsFullAtItsBound) {
  std::latch started(2);
  std::latch released(1);
  std::latch queued_ran(1);
  ThreadPool pool({.most_threads = 2, .most_waiting = 1});
  pool.Start({});
  const auto block = [&] {
    started.count_down();
    released.wait();
  };
  pool.Post(block);
  pool.Post(block);
  started.wait();
  EXPECT_FALSE(pool.full());

  pool.Post([&] { queued_ran.count_down(); });
  EXPECT_TRUE(pool.full());
  released.count_down();
  queued_ran.wait();
}

TEST(ThreadPool, TasksThatWaitedShareOneRunOfTheRoutine) {
  int tasks_run = 0;
  std::latch worked(1);
  ThreadPool pool({.most_waiting = 3});
  for (int i = 0; i < 3; ++i) pool.Post([&] { ++tasks_run; });
  pool.Start({.work = [&] {
    EXPECT_EQ(tasks_run, 3);
    worked.count_down();
    return false;
  }});
  worked.wait();
}

}  // namespace
}  // namespace darkforest
