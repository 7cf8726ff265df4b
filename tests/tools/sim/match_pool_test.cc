#include "tools/sim/match_pool.h"

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"
#include "tools/sim/simulation.h"
#include "tools/sim/tally.h"

namespace darkforest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A piped bot that runs `on_view` for each view, with its tick in $t.
std::string ShellBot(absl::string_view on_view, absl::string_view first = ":") {
  return absl::StrCat("pipe:", first, "; while read -r k t r; do if [ $k = view ]; then ", on_view,
                      "; fi; done");
}

class MatchPoolTest : public testing::Test {
 protected:
  MatchPoolTest() {
    options_.on_log = [this](const LogSource&, absl::string_view line) {
      const std::lock_guard lock(mutex_);
      log_.emplace_back(line);
    };
  }

  static std::vector<SimulatedMatch> Play(MatchPool& pool, const std::vector<std::string>& lineup,
                                          uint32_t matches, size_t stop_after = 1000) {
    uint32_t begun = 0;
    std::vector<SimulatedMatch> played;
    const auto next = [&] {
      return begun < matches ? std::optional(MatchPlan{lineup, ++begun}) : std::nullopt;
    };
    const auto keep = [&](const SimulatedMatch& match) {
      played.push_back(match);
      return played.size() < stop_after;
    };
    EXPECT_THAT(pool.Play(next, keep), IsOk());
    return played;
  }

  const v1::MatchSettings settings_ = TextProto<v1::MatchSettings>("ticks: 5");
  ProgramOptions options_ = {.patience = absl::Seconds(90)};
  std::mutex mutex_;
  std::vector<std::string> log_;
};

TEST_F(MatchPoolTest, GivesTheSameMatchesInOrderAtAnyThreadCount) {
  const auto results_on = [&](uint32_t threads) {
    MatchPool pool(TextProto<v1::MatchSettings>("ticks: 30"), threads, options_);
    const std::string walker = ShellBot("echo \"$t tr;w\"");
    std::vector<std::string> results;
    for (const SimulatedMatch& match : Play(pool, {walker, "gunner", walker}, 50, 9)) {
      EXPECT_EQ(match.plan.number, results.size() + 1);
      results.push_back(match.result.DebugString());
    }
    return results;
  };
  const std::vector<std::string> results = results_on(1);
  EXPECT_THAT(results, testing::SizeIs(9));
  EXPECT_THAT(results, testing::Contains(HasSubstr("death")));
  EXPECT_EQ(results_on(4), results);
}

TEST_F(MatchPoolTest, KeepsAProgramRunningFromOnePlayToTheNext) {
  {
    MatchPool pool(settings_, 1, options_);
    const std::string bot = ShellBot("echo $t", "echo began $DARKFOREST_PIPE") + "; echo ended >&2";
    Play(pool, {bot}, 2);
    Play(pool, {"idle", bot}, 2);
  }
  EXPECT_THAT(log_, ElementsAre("began 1", "ended"));
}

TEST_F(MatchPoolTest, PlaysOnAfterAFailureAndStartsTheProgramAfresh) {
  options_.play_on = true;
  MatchPool pool(settings_, 1, options_);
  const auto played = Play(pool, {"idle", ShellBot("[ $t = 3 ] && echo oh && exit 7; echo $t")}, 2);
  ASSERT_EQ(played.size(), 2);
  for (const SimulatedMatch& match : played) {
    EXPECT_EQ(match.result.ticks(), 5);
    ASSERT_EQ(match.failures.size(), 1);
    EXPECT_THAT(DescribeFailure(match.plan, match.failures[0]),
                testing::AllOf(HasSubstr("at tick 3"), HasSubstr("seat 1 exited with status 7"),
                               testing::EndsWith("printed:\noh")));
  }
}

TEST_F(MatchPoolTest, CountsRefusalsAndSlowTicksButPlaysASlowAnswer) {
  MatchPool pool(TextProto<v1::MatchSettings>("ticks: 4 tick_ms: 10"), 1, options_);
  const std::vector<std::string> lineup = {
      ShellBot("sleep 0.02; echo $r >&2; [ $t = 1 ] && echo $t jump || echo $t tu"), "idle"};
  Tally tally(lineup);
  for (const SimulatedMatch& match : Play(pool, lineup, 2)) tally.Add(match);
  const v1::ProgramReport report = tally.Report().bots(0).program();
  EXPECT_EQ(report.refused(), 2);
  EXPECT_THAT(report.first_refusal(), HasSubstr("match 1, seat 0, tick 1: \"jump\": step 1"));
  EXPECT_EQ(report.slow_ticks(), 6);
  EXPECT_GE(report.median_think_ms(), 20);
  EXPECT_GE(report.worst_think_ms(), report.median_think_ms());
  EXPECT_FALSE(tally.Report().bots(1).has_program());
  EXPECT_THAT(log_.at(3), testing::AllOf(testing::StartsWith("10 "), testing::EndsWith(" tu")));
}

TEST(SimulateProgramsTest, AHangNamesItsMatchAndHowToRepeatIt) {
  const Simulation simulation = {.lineup = {"pipe:cat > /dev/null"},
                                 .matches = 5,
                                 .seed = 8,
                                 .first = 3,
                                 .programs = {.patience = absl::Milliseconds(100)},
                                 .flags = " --map m"};
  const absl::Status status = Simulate(simulation, [](const SimulatedMatch&) { FAIL(); });
  EXPECT_THAT(status, IsRefusal("bot_failed", "match 3 of seed 8, at tick 0"));
  EXPECT_THAT(status, IsRefusal("bot_failed", "gave no answer for 100ms"));
  EXPECT_THAT(status, IsRefusal("bot_failed", "/dev/null' --map m --seed 8 --only 3"));
}

}  // namespace
}  // namespace darkforest
