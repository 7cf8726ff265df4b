// The main function of every GoogleTest program.

#include "absl/debugging/symbolize.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/time_limit.h"

namespace {

class TimeLimit : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override { darkforest::RestartTestClock(); }
};

}  // namespace

int main(int argc, char** argv) {
  absl::InitializeSymbolizer(argv[0]);
  testing::InitGoogleMock(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new TimeLimit);
  darkforest::RestartTestClock();
  return RUN_ALL_TESTS();
}
