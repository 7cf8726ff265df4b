#include "tools/organiser/season_template.h"

#include <algorithm>
#include <string>
#include <vector>

#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "services/registry/rules/seating.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_season.h"
#include "tools/sim/simulation.h"

namespace darkforest {
namespace {

// Plays a round on the real engine. A player is the house bot that their name starts with.
void PlayRound(registry::TestSeason& game, const std::vector<registry::PlayerNumber>& online) {
  registry::SeasonTransaction& txn = game.At(1000);
  ASSERT_THAT(OpenRound(txn, SeatRound(game.season(), online, txn.entropy())), IsOk());
  while (!game.season().running().empty()) {
    const v1::MatchOpened match = game.season().running().begin()->second.opened();
    Simulation simulation = {
        .settings = game.season().settings().matches(), .seed = match.match(), .threads = 1};
    for (const v1::Seat& seat : match.seats()) {
      simulation.lineup.push_back(seat.name().substr(0, seat.name().find(' ')));
    }
    v1::MatchResult result;
    ASSERT_THAT(Simulate(simulation, [&](const SimulatedMatch& played) { result = played.result; }),
                IsOk());
    ASSERT_THAT(ScoreMatch(txn, match.match(), result, {}), IsOk());
  }
}

TEST(Template, OfAPointsContestGivesLittleForBeingAloneOnline) {
  v1::SeasonSettings settings;
  settings.set_mode(v1::MODE_ARENA_ONLY);
  *settings.mutable_matches() = CtfTemplate(absl::UnixEpoch()).matches();
  std::string text;
  ASSERT_TRUE(google::protobuf::TextFormat::PrintToString(settings, &text));
  registry::TestSeason game(text);
  game.Enter(
      {"wanderer 1", "wanderer 2", "hunter 1", "hunter 2", "hunter 3", "hunter 4", "hunter 5"});
  for (int round = 0; round < 30; ++round) PlayRound(game, {1_p, 2_p, 3_p, 4_p, 5_p, 6_p, 7_p});
  for (int round = 0; round < 15; ++round) PlayRound(game, {1_p, 2_p});

  const registry::Roster& roster = game.season().roster();
  for (const registry::PlayerNumber hunter : {3_p, 4_p, 5_p, 6_p, 7_p}) {
    EXPECT_GT(roster[hunter].points, std::max(roster[1_p].points, roster[2_p].points));
  }
  EXPECT_EQ(game.season().results().seats().size(), 10 * game.season().matches().size());
}

TEST(Template, OfALadderLetsABeginnerScore) {
  Simulation simulation = {.settings = LadderTemplate(absl::UnixEpoch()).matches(), .matches = 20};
  const auto& fill = simulation.settings.fill_with();
  simulation.lineup = {"wanderer"};
  for (int seat = 1; seat < 10; ++seat) simulation.lineup.push_back(fill[seat % fill.size()]);
  int scored = 0;
  const auto count = [&](const SimulatedMatch& played) {
    if (played.result.seats(0).score() > 0) ++scored;
  };
  ASSERT_THAT(Simulate(simulation, count), IsOk());
  EXPECT_GE(scored, 10);
}

TEST(Template, OfEveryKindShufflesAndKeepsItsReplays) {
  for (const auto make : {AdriftTemplate, CtfTemplate, LadderTemplate}) {
    EXPECT_EQ(make(absl::UnixEpoch()).matches().order(), v1::ORDER_SHUFFLED);
    EXPECT_FALSE(make(absl::UnixEpoch()).has_keep_replays_seconds());
  }
}

}  // namespace
}  // namespace darkforest
