#include "services/match/practice/practice_matches.h"

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

absl::StatusOr<PracticePlan> PlanOf(const std::string& setup) {
  return PracticePlan::From(TextProto<v1::PracticeSetup>(setup));
}

PracticeMatches Start(const std::string& setup) { return PracticeMatches(PlanOf(setup).value()); }

std::vector<std::string> Lanes(const PracticeMatches& matches) {
  return absl::StrSplit(matches.response().lanes(), '\n');
}

// A bare corridor, from which a step up is death.
std::string Corridor(const std::string& map, const std::string& more = "") {
  return "settings { map: '" + map + "' " + more + R"(
    items { flag { count: 0 } usp { count: 0 } ak47 { count: 0 } awp { count: 0 }
            droplet { count: 0 } armor { count: 0 } medkit { count: 0 } sophon { count: 0 }
            mine { count: 0 } foil { percent: 0 } } })";
}

TEST(PracticeMatches, ASetupIsAnsweredWithTheSettingsAndEachSeatsFirstView) {
  const PracticeMatches matches = Start(Corridor("G") + "matches: 2");
  EXPECT_EQ(matches.response().settings().ticks(), 1000);
  EXPECT_THAT(matches.response().ticks(), ElementsAre(0, 0));
  EXPECT_THAT(matches.response().hp(), ElementsAre(100, 100));
  EXPECT_THAT(matches.response().facing(), Each(v1::DIRECTION_RIGHT));
  EXPECT_EQ(matches.response().lanes(), "0\nX0\n0\n\n0\nX0\n0\n\n");
}

TEST(PracticeMatches, EachLineGoesToItsSeatAndAnInvalidOneDoesNothing) {
  PracticeMatches matches = Start("matches: 2 own_seats: 2");
  ASSERT_THAT(matches.Step("tu\n\ntd;w;w\ntl\r"), IsOk());
  const v1::PracticeResponse& response = matches.response();
  EXPECT_FALSE(response.has_settings());
  EXPECT_THAT(response.facing(), ElementsAre(v1::DIRECTION_UP, v1::DIRECTION_RIGHT,
                                             v1::DIRECTION_RIGHT, v1::DIRECTION_LEFT));
  ASSERT_EQ(response.refusals_size(), 1);
  EXPECT_EQ(response.refusals(0).seat(), 2);
}

TEST(PracticeMatches, AStepNeedsALineForEachSeat) {
  PracticeMatches matches = Start("matches: 2");
  EXPECT_THAT(matches.Step("tu"), IsRefusal("invalid_step", "is 2, not 1"));
  EXPECT_THAT(matches.Step("tu\ntu\ntu"), IsRefusal("invalid_step", "is 2, not 3"));
  EXPECT_THAT(matches.response().ticks(), Each(0));
  EXPECT_THAT(matches.Step("tu\ntu\n"), IsOk());
}

TEST(PracticeMatches, ASeatEndsOnceAndThenHasNoView) {
  PracticeMatches matches = Start(Corridor("G", "ticks: 2") + "matches: 2");
  ASSERT_THAT(matches.Step("tu;w\n"), IsOk());
  ASSERT_EQ(matches.response().endings_size(), 1);
  EXPECT_EQ(matches.response().endings(0).cause(), v1::DEATH_CAUSE_VOID);
  EXPECT_THAT(matches.response().hp(), ElementsAre(0, 100));

  ASSERT_THAT(matches.Step("nonsense\n"), IsOk());
  ASSERT_EQ(matches.response().endings_size(), 1);
  EXPECT_EQ(matches.response().endings(0).seat(), 1);
  EXPECT_EQ(matches.response().endings(0).cause(), v1::DEATH_CAUSE_UNSPECIFIED);
  EXPECT_EQ(matches.response().lanes(), std::string(8, '\n'));
  EXPECT_EQ(matches.response().refusals_size(), 0);
}

TEST(PracticeMatches, AHouseBotPlaysAndIsNamedAsTheKiller) {
  PracticeMatches matches = Start(Corridor("GG", "player { hp: 1 }") + "house_bots: 'hunter'");
  while (matches.response().endings().empty()) ASSERT_THAT(matches.Step(""), IsOk());
  EXPECT_EQ(matches.response().endings(0).killer(), "hunter");
}

TEST(PracticeMatches, AutoResetDealsANewMatchInTheSameAnswer) {
  PracticeMatches matches = Start("settings { ticks: 1 } own_seats: 5 auto_reset: true");
  const std::vector<std::string> first = Lanes(matches);
  ASSERT_THAT(matches.Step("\n\n\n\n"), IsOk());
  EXPECT_EQ(matches.response().endings_size(), 5);
  EXPECT_THAT(matches.response().ticks(), ElementsAre(0));
  EXPECT_THAT(matches.response().hp(), Each(100));
  EXPECT_NE(Lanes(matches), first);
}

TEST(PracticeMatches, AMatchDependsOnTheSeedAndNotOnThoseBesideIt) {
  const auto first_match = [](int seed, int count) {
    PracticeMatches matches = Start(absl::StrCat(
        "seed: ", seed, " matches: ", count, " house_bots: ['gunner', 'hunter'] auto_reset: true"));
    std::string seen;
    for (int tick = 0; tick < 60; ++tick) {
      EXPECT_THAT(matches.Step(absl::StrJoin(std::vector<std::string>(count, "w"), "\n")), IsOk());
      seen += Lanes(matches)[1];
    }
    return seen;
  };
  EXPECT_EQ(first_match(1, 1), first_match(1, 3));
  EXPECT_NE(first_match(1, 1), first_match(2, 1));
}

TEST(PracticePlan, RefusesABadSetupByName) {
  EXPECT_THAT(PlanOf("matches: 2049 own_seats: 2"), IsRefusal("invalid_setup", "4098"));
  EXPECT_THAT(PlanOf("own_seats: 4294967295 house_bots: 'idle'"),
              IsRefusal("invalid_setup", "200"));
  EXPECT_THAT(PlanOf("house_bots: 'sniper'"), IsRefusal("unknown_bot", "sniper"));
  EXPECT_THAT(PlanOf("settings { ticks: 0 }"), IsRefusal("invalid_setting", "ticks"));
}

}  // namespace
}  // namespace darkforest
