#include "tests/simulation/world/simulation.h"

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/check.h"
#include "common/base/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/time_limit.h"

namespace darkforest::simulation {
namespace {

constexpr uint64_t kUsualSeeds = 200;

// DARKFOREST_SEEDS is one seed, or a range such as "1-100000".
std::pair<uint64_t, uint64_t> ChosenSeeds() {
  const char* const chosen = std::getenv("DARKFOREST_SEEDS");
  if (chosen == nullptr) return {1, kUsualSeeds};
  const std::pair<std::string, std::string> ends = absl::StrSplit(chosen, absl::MaxSplits('-', 1));
  std::pair<uint64_t, uint64_t> seeds;
  DF_CHECK(absl::SimpleAtoi(ends.first, &seeds.first) &&
           absl::SimpleAtoi(ends.second.empty() ? ends.first : ends.second, &seeds.second) &&
           seeds.first <= seeds.second);
  return seeds;
}

// Whether one of the usual seeds fails for `reason`.
bool IsCaught(Sabotage sabotage, absl::string_view reason) {
  for (uint64_t seed = 1; seed <= kUsualSeeds; ++seed) {
    if (ReasonOf(Simulate(seed, sabotage).verdict) == reason) return true;
  }
  return false;
}

TEST(Simulation, KeepsEveryPromise) {
  const auto [first, last] = ChosenSeeds();
  Tally total;
  for (uint64_t seed = first; seed <= last; ++seed) {
    RestartTestClock();
    // Beforehand, so that a crash names its seed too.
    std::cerr << absl::StrCat("\rseed ", seed, " ");
    const Outcome outcome = Simulate(seed);
    EXPECT_THAT(outcome.verdict, IsOk()) << "DARKFOREST_SEEDS=" << seed;
    for (const auto& [what, count] : outcome.tally) total[what] += count;
  }
  std::cerr << "\n";
  for (const auto& [what, count] : total) std::cerr << count << " " << what << "\n";
}

TEST(Simulation, ReachesWhatItIsMeantToTry) {
  std::set<std::string> unmet = {"check_in_dropped",
                                 "checked_in",
                                 "disqualified",
                                 "match_scored",
                                 "match_voided",
                                 "outage",
                                 "takeovers",
                                 "token_reset",
                                 "version_checked",
                                 "ticks of submitted bots",
                                 "histories for runners",
                                 "fenced writes",
                                 "seats skipped",
                                 "late creations",
                                 "restores by command",
                                 "restores by copying files",
                                 "restores under running registries"};
  for (uint64_t seed = 1; seed <= kUsualSeeds && !unmet.empty(); ++seed) {
    for (const auto& [what, count] : Simulate(seed).tally) unmet.erase(what);
  }
  EXPECT_THAT(unmet, testing::IsEmpty());
}

TEST(Simulation, OneSeedDrivesEverything) {
  EXPECT_EQ(Simulate(1).head, Simulate(1).head);
  EXPECT_NE(Simulate(1).head, Simulate(2).head);
}

TEST(Simulation, CatchesTheFencingCheckRemoved) {
  EXPECT_TRUE(IsCaught(Sabotage::kNoFencing, "changed_tick"));
}

TEST(Simulation, CatchesAReplySentBeforeItsCommit) {
  EXPECT_TRUE(IsCaught(Sabotage::kReplyBeforeCommit, "lost_write"));
}

TEST(Simulation, CatchesAResultPostedTwice) {
  EXPECT_TRUE(IsCaught(Sabotage::kResultPostedTwice, "doubled_write"));
}

TEST(Simulation, CatchesARunnerThatLacksTheHistory) {
  EXPECT_TRUE(IsCaught(Sabotage::kHistoryWithheld, "missed_tick"));
}

TEST(Simulation, CatchesARevealedSeedUsedAgain) {
  EXPECT_TRUE(IsCaught(Sabotage::kHiddenRestore, "seed_reused"));
}

}  // namespace
}  // namespace darkforest::simulation
