#include "services/registry/rules/seating.h"

#include <set>
#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;
using testing::UnorderedElementsAre;

TEST(Seating, SplitsEveryoneEvenlyIntoTheFewestMatches) {
  std::vector<PlayerNumber> players(61);
  for (uint32_t i = 0; i < players.size(); ++i) players[i] = PlayerNumber(i + 1);
  Random entropy(SeedFromNumber(1));
  const auto groups = DrawGroups(players, 30, entropy);
  EXPECT_THAT(groups, ElementsAre(SizeIs(21), SizeIs(20), SizeIs(20)));
  std::set<PlayerNumber> seated;
  for (const auto& group : groups) seated.insert(group.begin(), group.end());
  EXPECT_THAT(seated, SizeIs(61));
  EXPECT_NE(DrawGroups(players, 30, entropy), groups);
}

// Plays a round of five players in which every seat scores 1, and gives each match's seats.
std::vector<int> PlayRoundOfFive(TestSeason& game) {
  SeasonTransaction& txn = game.At(1000);
  const Groups groups = SeatRound(game.season(), {1_p, 2_p, 3_p, 4_p, 5_p}, txn.entropy());
  EXPECT_THAT(OpenRound(txn, groups), IsOk());
  std::vector<int> seats;
  while (!game.season().running().empty()) {
    const v1::MatchOpened match = game.season().running().begin()->second.opened();
    seats.push_back(match.seats_size());
    // One who has no other player for company scores nothing.
    const uint32_t score = match.seats_size() > 1 && match.seats(1).player() != 0 ? 1 : 0;
    EXPECT_THAT(game.Score(1000, match.match(), std::vector(match.seats_size(), score)), IsOk());
  }
  return seats;
}

TEST(Seating, RotatesAByeOrAHouseBotSoThatNobodyIsAlone) {
  const std::vector<std::pair<std::string, std::vector<int>>> cases = {
      {"matches { max_seats: 2 }", {2, 2}},
      {"matches { max_seats: 2 fill_to: 2 }", {2, 2, 2}},
      {"matches { max_seats: 2 min_players: 1 }", {2, 2, 1}},
      {"mode: MODE_ARENA_ONLY ranking: RANK_BY_RATING "
       "matches { max_seats: 2 seating: SEATING_BY_RATING }",
       {2, 2}}};
  for (const auto& [settings, seats] : cases) {
    CheckedSeason game(settings);
    game.Enter({"a", "b", "c", "d", "e"});
    for (int turn = 1; turn <= 3; ++turn) {
      for (int round = 0; round < 5; ++round) EXPECT_EQ(PlayRoundOfFive(game), seats) << settings;
      for (const char* name : {"a", "b", "c", "d", "e"}) {
        EXPECT_EQ(game.Show(1000, name).points(), 4 * turn) << settings;
      }
    }
  }
}

TEST(Seating, LeavesOneAloneUnderTheFirstRules) {
  CheckedSeason game("matches { max_seats: 2 }", 1);
  game.Enter({"a", "b", "c", "d", "e"});
  EXPECT_THAT(PlayRoundOfFive(game), ElementsAre(2, 2, 1));
  EXPECT_THAT(game.Update(1000, "matches { max_seats: 1 }"), IsOk());
}

TEST(Seating, HasMatchesOfOneSeatOnlyIfOnePlayerIsEnough) {
  CheckedSeason game;
  EXPECT_THAT(game.Update(2, "matches { max_seats: 1 }"), IsRefusal("invalid_setting", "alone"));
  EXPECT_THAT(game.Update(2, "matches { max_seats: 1 min_players: 1 }"), IsOk());
}

TEST(Seating, ByRatingPutsTheStrongTogether) {
  CheckedSeason game("mode: MODE_ARENA_ONLY ranking: RANK_BY_RATING");
  game.Enter({"a", "b", "c", "d"});
  for (int i = 0; i < 40; ++i) game.Play(1000, {1_p, 2_p, 3_p, 4_p}, {9, 0, 0, 9});
  ASSERT_THAT(game.Update(1000, "matches { max_seats: 2 seating: SEATING_BY_RATING }"), IsOk());
  Groups strongest;
  for (int i = 0; i < 10; ++i) {
    strongest.push_back(
        SeatRound(game.season(), {1_p, 2_p, 3_p, 4_p}, game.At(1000).entropy()).back());
  }
  EXPECT_THAT(strongest, Each(UnorderedElementsAre(1_p, 4_p)));
}

}  // namespace
}  // namespace darkforest::registry
