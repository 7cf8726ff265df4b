#include "tools/compare/comparison.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/compare/paired_difference.h"

namespace darkforest {
namespace {

Simulation ShortMatches(std::vector<std::string> lineup, uint32_t matches, uint32_t ticks) {
  Simulation simulation = {.lineup = std::move(lineup), .matches = matches};
  simulation.settings.set_ticks(ticks);
  return simulation;
}

v1::Comparison Compared(const Simulation& simulation, const std::string& old_bot) {
  return CompareBots(simulation, old_bot, [] {}).value();
}

TEST(ComparisonTest, StopsAsSoonAsItMayWhenOneBotIsFarBetter) {
  const v1::Comparison up = Compared(ShortMatches({"wanderer", "idle"}, 2000, 30), "idle");
  EXPECT_EQ(up.verdict(), v1::Comparison::VERDICT_BETTER);
  EXPECT_EQ(up.means().matches(), PairedDifference::kFewestToStop);
  EXPECT_NEAR(up.difference(), up.means().bots(0).mean_points(), 1e-9);
  EXPECT_TRUE(up.worst().empty());

  const v1::Comparison down = Compared(ShortMatches({"idle", "idle"}, 2000, 30), "wanderer");
  EXPECT_EQ(down.verdict(), v1::Comparison::VERDICT_WORSE);
  EXPECT_EQ(down.difference(), -up.difference());
  ASSERT_EQ(down.worst_size(), 5);
  EXPECT_TRUE(
      std::ranges::is_sorted(down.worst(), std::greater(), &v1::Comparison::Loss::old_points));
}

TEST(ComparisonTest, BothBotsGetTheSameBoardsAndLuck) {
  const v1::Comparison twins = Compared(ShortMatches({"gunner", "gunner"}, 20, 50), "gunner");
  EXPECT_EQ(twins.verdict(), v1::Comparison::VERDICT_SAME);
  EXPECT_EQ(twins.means().matches(), 20);
  EXPECT_GT(twins.means().bots(0).mean_points(), 0);
}

TEST(ComparisonTest, ThreadsChangeNothing) {
  Simulation simulation = ShortMatches({"wanderer", "idle"}, 2000, 30);
  simulation.threads = 1;
  const std::string alone = Compared(simulation, "idle").DebugString();
  simulation.threads = 5;
  EXPECT_EQ(Compared(simulation, "idle").DebugString(), alone);
}

// One process plays both sides, and its dice roll on from match to match. They are seeded, so that
// this test always has the same outcome.
TEST(ComparisonTest, ABotThatPlaysAtRandomIsSeldomToldFromItself) {
  constexpr int kRuns = 20;
  int verdicts = 0;
  for (int run = 1; run <= kRuns; ++run) {
    const std::string bot = absl::StrCat(
        "pipe:/usr/bin/python3 -uSc 'import random, sys; random.seed(", run,
        "); [print(random.choice([\"0 tu;w\", \"0 tl;w\"])) for x in sys.stdin if x[0] == \"v\"]'");
    Simulation simulation = ShortMatches({bot}, 150, 1);
    simulation.settings.mutable_items()->mutable_flag()->set_count(150);
    simulation.seed = run;
    simulation.threads = 1;
    const v1::Comparison comparison = Compared(simulation, bot);
    ASSERT_NE(comparison.verdict(), v1::Comparison::VERDICT_SAME);
    verdicts += comparison.verdict() != v1::Comparison::VERDICT_UNCLEAR;
  }
  EXPECT_LE(verdicts, kRuns / 20);
}

TEST(ComparisonTest, ACrashOfTheOldBotEndsTheRunWithItsOwnCommand) {
  const absl::Status status =
      CompareBots(ShortMatches({"idle", "gunner", "gunner"}, 9, 5), "pipe:false", [] {}).status();
  EXPECT_THAT(std::string(status.message()),
              testing::EndsWith("sim --bot pipe:false --bot gunner:2 --seed 1 --only 1"));
}

}  // namespace
}  // namespace darkforest
