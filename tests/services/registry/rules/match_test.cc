#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

using testing::ElementsAre;

TEST(Round, SeatsPlayersInOrderAndThenHouseBots) {
  CheckedSeason game("matches { fill_to: 5 fill_with: ['idle', 'gunner'] }");
  game.Enter({"alice", "bob"});
  ASSERT_THAT(OpenRound(game.At(1000), {{2_p, 1_p}}), IsOk());
  std::vector<std::string> names;
  for (const v1::Seat& seat : game.last().match_opened().seats()) names.push_back(seat.name());
  EXPECT_THAT(names, ElementsAre("alice", "bob", "idle", "gunner", "idle"));
  ASSERT_THAT(game.Score(1001, 1, {0, 2, 9, 9, 9}), IsOk());
  EXPECT_EQ(game.last().match_scored().awards_size(), 1);
}

TEST(Round, OpensWholeOrNotAtAll) {
  CheckedSeason game("matches { max_seats: 2 }");
  game.Enter({"alice", "bob", "carol"});
  EXPECT_THAT(OpenRound(game.At(999), {{1_p}}), IsRefusal("not_started"));
  EXPECT_THAT(OpenRound(game.At(1000), {{1_p}, {1_p, 2_p}}), IsRefusal("bad_seating"));
  EXPECT_THAT(OpenRound(game.At(1000), {{1_p}, {4_p}}), IsRefusal("bad_seating"));
  EXPECT_THAT(OpenRound(game.At(1000), {{1_p, 2_p, 3_p}}), IsRefusal("bad_seating"));
  ASSERT_THAT(HoldRounds(game.At(1000), TextProto<v1::HoldRoundsRequest>("paused: true")), IsOk());
  EXPECT_THAT(OpenRound(game.At(1000), {{1_p}}), IsRefusal("paused"));
  ASSERT_THAT(HoldRounds(game.At(1000), {}), IsOk());
  EXPECT_TRUE(game.season().matches().empty());
  EXPECT_THAT(OpenRound(game.At(1000), {{1_p}, {2_p}}), IsOk());
  EXPECT_THAT(OpenRound(game.At(1000), {{3_p}}), IsRefusal("round_running"));
  EXPECT_EQ(game.season().facts().rounds(), 1);
}

TEST(Round, KeepsTheSettingsItOpenedUnder) {
  CheckedSeason game;
  game.Enter({"alice"});
  ASSERT_THAT(OpenRound(game.At(1000), {{1_p}}), IsOk());
  ASSERT_THAT(game.Update(1001, "matches { ticks: 7 }"), IsOk());
  EXPECT_EQ(game.season().facts().round_settings().ticks(), 1000);
  ASSERT_THAT(game.Score(1002, 1, {0}), IsOk());
  ASSERT_THAT(OpenRound(game.At(1003), {{1_p}}), IsOk());
  EXPECT_EQ(game.season().facts().round_settings().ticks(), 7);
}

TEST(Score, CountsOnceAndOnlyForThoseStillActive) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  game.Rolls(1090, "bob", 1);
  ASSERT_THAT(OpenRound(game.At(1090), {{1_p, 2_p}}), IsOk());
  game.At(1100).Settle();
  EXPECT_THAT(AccessTo(game.season(), game.season().running().at(1)).removed_seats(),
              ElementsAre(0));
  EXPECT_THAT(game.Score(1100, 1, {3}), IsRefusal("bad_result"));
  EXPECT_THAT(game.Score(1100, 1, {3, 4}), IsOk());
  EXPECT_THAT(game.Score(1101, 1, {3, 4}), IsOk());
  EXPECT_EQ(game.Show(1101, "alice").points(), 0);
  EXPECT_EQ(game.Show(1101, "bob").points(), 4);
}

TEST(Void, ScoresNothing) {
  CheckedSeason game;
  game.Enter({"alice"});
  ASSERT_THAT(OpenRound(game.At(1000), {{1_p}}), IsOk());
  const v1::Event opened = game.last();
  EXPECT_THAT(VoidMatch(game.At(1001), 2, ""), IsRefusal("unknown_match"));
  EXPECT_THAT(VoidMatch(game.At(1001), 1, "Wrong map."), IsOk());
  EXPECT_THAT(VoidMatch(game.At(1002), 1, "Wrong map."), IsOk());
  EXPECT_THAT(game.Score(1003, 1, {3}), IsRefusal("match_voided"));
  EXPECT_EQ(DescribeMatch(game.season().matches()[0], opened, &game.last()).void_reason(),
            "Wrong map.");
}

TEST(Arena, IsWonByWhoeverReachedTheMostPointsFirst) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob", "carol", "dave"});
  game.Play(1001, {1_p, 2_p, 3_p, 4_p}, {1, 0, 3, 3});
  game.Play(1002, {1_p, 2_p, 3_p}, {2, 0, 0});
  ASSERT_THAT(OpenRound(game.At(4999), {{2_p}}), IsOk());
  ASSERT_THAT(game.Score(5000, 3, {20}), IsOk());
  EXPECT_THAT(game.Standings(6000), ElementsAre("1 carol", "2 dave", "3 alice", "4 bob"));
  EXPECT_EQ(DescribeSeason(game.season(), absl::FromUnixSeconds(6000)).winner(), "carol");
  EXPECT_THAT(game.Standings(6000, "ranking: RANKING_SURVIVAL"),
              ElementsAre("1 carol", "2 alice", "3 bob", "4 dave"));
}

TEST(Arena, HasNoWinnerWithoutPoints) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p, 2_p}, {5, 0});
  ASSERT_THAT(game.Ban(1002, "alice"), IsOk());
  ASSERT_THAT(EndSeason(game.At(1003)), IsOk());
  EXPECT_EQ(game.season().facts().winner(), 0);
}

TEST(Prune, TakesOnlyOlderReplaysAndOnce) {
  CheckedSeason game;
  game.Enter({"alice"});
  game.Play(1001, {1_p}, {1});
  game.Play(1002, {1_p}, {1});
  const auto prune = TextProto<v1::PruneReplaysRequest>("before: 1002");
  EXPECT_THAT(PruneReplays(game.At(1003), prune).value(), ElementsAre(1));
  EXPECT_THAT(PruneReplays(game.At(1003), prune).value(), ElementsAre());
  EXPECT_TRUE(game.season().matches()[1].has_replay);
}

}  // namespace
}  // namespace darkforest::registry
