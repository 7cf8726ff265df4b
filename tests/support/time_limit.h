#pragma once

namespace darkforest {

// Gives the running test its whole time limit again: DARKFOREST_TEST_SECONDS, or 105. When that
// passes, the program prints the stack of every thread and exits with 1. Each test starts with a
// call to this, and one that rightly takes longer calls it at each step.
void RestartTestClock();

}  // namespace darkforest
