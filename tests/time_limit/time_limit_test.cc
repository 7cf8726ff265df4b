#include <unistd.h>

#include <cstdlib>

#include "gtest/gtest.h"

namespace darkforest {
namespace {

void WaitForEver() {
  while (true) pause();
}

TEST(TimeLimit, AStuckTestFailsWithItsStack) {
  // In this style the statement runs in a new copy of the program, which reads the variable.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("DARKFOREST_TEST_SECONDS", "3", /*overwrite=*/1);
  EXPECT_EXIT(WaitForEver(), testing::ExitedWithCode(1), "Stuck.*WaitForEver.*AStuckTestFails");
}

}  // namespace
}  // namespace darkforest
