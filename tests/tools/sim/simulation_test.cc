#include "tools/sim/simulation.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/drawn_match.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"
#include "tools/sim/lineup.h"
#include "tools/sim/tally.h"

namespace darkforest {
namespace {

Simulation SimulationOf(const std::vector<std::string>& bots, uint32_t matches,
                        const std::string& settings) {
  return {.settings = TextProto<v1::MatchSettings>(settings),
          .lineup = ParseLineup(bots).value(),
          .matches = matches};
}

v1::SimReport ReportOn(const Simulation& simulation, const std::vector<std::string>& rows) {
  Tally tally(rows);
  EXPECT_THAT(Simulate(simulation, [&](const SimulatedMatch& match) { tally.Add(match.result); }),
              IsOk());
  return tally.Report();
}

v1::SimReport ReportOn(const Simulation& simulation) {
  return ReportOn(simulation, simulation.lineup);
}

TEST(LineupTest, CountsHouseBotsAndKeepsCommandsWhole) {
  EXPECT_THAT(ParseLineup({"hunter", "idle:2", "exec:./bot --at host:9"}).value(),
              testing::ElementsAre("hunter", "idle", "idle", "exec:./bot --at host:9"));
}

TEST(LineupTest, CountsProgramsWithoutCuttingACommand) {
  EXPECT_THAT(ParseLineup({"2:pipe:nc host:9", "1:exec:a:2", "1:idle", "tests:2"}).value(),
              testing::ElementsAre("pipe:nc host:9", "pipe:nc host:9", "exec:a:2", "idle", "tests",
                                   "tests"));
  EXPECT_THAT(ParseLineup({"0:pipe:cat"}), IsRefusal("invalid_lineup", "count"));
  EXPECT_THAT(ParseLineup({"./no/such/bot:2"}), IsRefusal("unknown_bot", "a file or a folder"));
}

TEST(LineupTest, RefusesWhatCannotBeSeated) {
  EXPECT_THAT(ParseLineup({"huntr:2"}), IsRefusal("unknown_bot", "\"huntr\""));
  EXPECT_THAT(ParseLineup({"python3 bot.py"}), IsRefusal("unknown_bot", "'exec:COMMAND'"));
  for (const char* entry : {"idle:", "idle:0", "idle:-1", "idle:x", "idle:4000000000"}) {
    EXPECT_THAT(ParseLineup({entry}), IsRefusal("invalid_lineup", "count")) << entry;
  }
  EXPECT_THAT(ParseLineup({"idle:200", "hunter"}), IsRefusal("invalid_lineup", "not 201"));
  EXPECT_THAT(ParseLineup({"exec:"}), IsRefusal("invalid_lineup", "command"));
}

TEST(TallyTest, GivesMeansForOneSeatWithMatchesAsTheSamples) {
  Tally tally({"pair", "lone", "pair"});
  tally.Add(TextProto<v1::MatchResult>(R"pb(
    seats { score: 4 kills: 1 }
    seats { death { cause: DEATH_CAUSE_ATTACK } }
    seats { score: 2 })pb"));
  EXPECT_FALSE(tally.Report().bots(0).has_margin());
  tally.Add(TextProto<v1::MatchResult>(R"pb(
    seats { score: 2 }
    seats { score: 9 }
    seats { death { cause: DEATH_CAUSE_MINE } })pb"));

  const v1::BotReport pair = tally.Report().bots(0);
  EXPECT_EQ(pair.seats(), 2);
  EXPECT_EQ(pair.mean_points(), 2);
  // The matches' means are 3 and 1: a standard error of 1, with one degree of freedom.
  EXPECT_NEAR(pair.margin(), 12.706, 0.001);
  EXPECT_EQ(pair.survival(), 0.75);
  EXPECT_EQ(pair.mean_kills(), 0.25);
  ASSERT_EQ(pair.deaths_size(), 1);
  EXPECT_EQ(pair.deaths(0).cause(), v1::DEATH_CAUSE_MINE);
  EXPECT_EQ(pair.deaths(0).share(), 0.25);
  EXPECT_EQ(tally.Report().bots(1).mean_points(), 4.5);
}

TEST(SimulationTest, OneSeedGivesTheSameReportAtAnyThreadCount) {
  Simulation simulation = SimulationOf({"hunter", "gunner:5"}, 12, "ticks: 40");
  simulation.threads = 1;
  const std::string report = ReportOn(simulation).DebugString();
  simulation.threads = 5;
  EXPECT_EQ(ReportOn(simulation).DebugString(), report);
  simulation.seed = 2;
  EXPECT_NE(ReportOn(simulation).DebugString(), report);
}

// In a duel this close, whoever always moved first would win most matches.
TEST(SimulationTest, NoSeatHasAnEdge) {
  Simulation simulation = SimulationOf({"gunner:2"}, 1500, R"pb(ticks: 8
                                                                order: ORDER_ARRIVAL
                                                                map: "GG\nGG"
                                                                player { hp: 10 })pb");
  simulation.settings.MergeFrom(NoItems());
  const v1::SimReport report = ReportOn(simulation, {"first", "second"});
  EXPECT_GT(report.bots(0).mean_kills(), 0.3);
  EXPECT_NEAR(report.bots(0).mean_kills(), report.bots(1).mean_kills(), 0.08);
}

TEST(SimulationTest, TheGathererOutscoresWanderers) {
  const v1::SimReport report = ReportOn(SimulationOf({"gatherer", "wanderer:9"}, 20, "ticks: 100"));
  EXPECT_GT(report.bots(0).mean_points(), 1.5 * report.bots(1).mean_points());
}

TEST(SimulationTest, TheHunterTakesMostFlagsFromWanderers) {
  const v1::SimReport report = ReportOn(SimulationOf({"hunter", "wanderer:9"}, 6, "ticks: 500"));
  EXPECT_GT(report.bots(0).mean_points(), 10);
}

TEST(SimulationTest, AReplayThatCannotBeKeptIsAFailure) {
  Simulation simulation = SimulationOf({"idle"}, 1, "ticks: 1");
  simulation.replays = "/dev/null/replays";
  EXPECT_FALSE(Simulate(simulation, [](const SimulatedMatch&) { FAIL(); }).ok());
}

}  // namespace
}  // namespace darkforest
