#include "tools/compare/paired_difference.h"

#include <cmath>
#include <functional>

#include "common/base/random.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

// The share of runs that stop with a verdict within `pairs`.
double ShareStopped(int runs, uint32_t pairs, const std::function<double(Random&)>& difference) {
  Random random(SeedFromNumber(1));
  int stopped = 0;
  for (int run = 0; run < runs; ++run) {
    PairedDifference test;
    while (test.pairs() < pairs && !test.may_stop()) test.Add(difference(random));
    stopped += test.is_clear();
  }
  return static_cast<double>(stopped) / runs;
}

// A bot that dies in half its matches, and otherwise has up to 20 flags.
double DrawScore(Random& random) { return random.Below(2) * random.Below(21); }

TEST(PairedDifferenceTest, LookingAfterEveryPairSeldomPartsEqualBots) {
  const auto equal = [](Random& random) {
    const double first = DrawScore(random);
    return first - DrawScore(random);
  };
  EXPECT_LT(ShareStopped(500, 2000, equal), 0.05);
}

TEST(PairedDifferenceTest, NorDoesASmallGainThatARareDisasterCancels) {
  const auto reckless = [](Random& random) { return random.Below(20) == 0 ? -19.0 : 1.0; };
  EXPECT_LT(ShareStopped(500, 2000, reckless), 0.05);
}

TEST(PairedDifferenceTest, FindsAGainOfOnePoint) {
  const auto better = [](Random& random) { return 1 + DrawScore(random) - DrawScore(random); };
  EXPECT_GT(ShareStopped(200, 2000, better), 0.9);
}

TEST(PairedDifferenceTest, TheIntervalIsAboutHalfAsWideAgainAsAnOrdinaryOne) {
  PairedDifference test;
  for (int i = 0; i < 400; ++i) test.Add(i % 2 == 0 ? 3 : -1);
  EXPECT_NEAR(test.mean(), 1, 1e-9);
  EXPECT_NEAR(*test.margin() / (1.96 * 2 / std::sqrt(400)), 1.57, 0.02);
}

TEST(PairedDifferenceTest, AFewPairsOrOnlyTiesGiveNoInterval) {
  PairedDifference few;
  PairedDifference ties;
  for (int i = 0; i < 5; ++i) few.Add(7);
  for (int i = 0; i < 500; ++i) ties.Add(0);
  EXPECT_FALSE(few.margin() || few.is_clear());
  EXPECT_FALSE(ties.margin() || ties.may_stop());
}

}  // namespace
}  // namespace darkforest
