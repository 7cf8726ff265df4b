#include "tools/web/chronicle.h"

#include <map>
#include <string>
#include <vector>

#include "common/base/json.h"
#include "gmock/gmock.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_season.h"
#include "tools/web/feed_line.h"

namespace darkforest::web {
namespace {

using registry::TestSeason;
using ::testing::ElementsAre;

constexpr char kByPoints[] = "mode: MODE_ARENA_ONLY end: 9000";
constexpr char kByRating[] = "mode: MODE_ARENA_ONLY ranking: RANK_BY_RATING end: 9000";

Chronicle ChronicleOf(const TestSeason& game) {
  Chronicle chronicle;
  for (const TestSeason::Entry& entry : game.log()) EXPECT_THAT(chronicle.Add(entry.event), IsOk());
  return chronicle;
}

TEST(Chronicle, FollowsTheTableThroughAnAdjustmentAndAVoiding) {
  TestSeason game(kByPoints);
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p, 2_p}, {9, 5});
  game.Play(1002, {1_p, 2_p}, {1, 1});
  ASSERT_THAT(game.Adjust(1003, "bob", -2), IsOk());
  ASSERT_THAT(registry::VoidMatch(game.At(1004), 1, "spoilt"), IsOk());

  Chronicle chronicle = ChronicleOf(game);
  const v1::SeasonHistory history = chronicle.OfLeaders();
  EXPECT_THAT(history.times(), ElementsAre(999, 1001, 1002, 1003, 1004));
  ASSERT_EQ(history.lines_size(), 2);
  EXPECT_THAT(history.lines(0).points(), ElementsAre(0, 9, 10, 10, 1));
  EXPECT_THAT(history.lines(1).points(), ElementsAre(0, 5, 6, 4, -1));
  ASSERT_EQ(history.decisions_size(), 2);
  EXPECT_EQ(history.decisions(0).kind(), "score_voided");
  EXPECT_EQ(chronicle.OfPlayer(1_p)->decisions_size(), 0);
  EXPECT_EQ(chronicle.OfPlayer(2_p)->decisions_size(), 1);
  EXPECT_THAT(chronicle.OfPlayer(3_p), IsRefusal("unknown_player"));
}

TEST(Chronicle, ShowsTheRatingsThatVoidingsLeave) {
  TestSeason game(kByRating);
  game.Enter({"alice", "bob"});
  for (const uint32_t score : {9, 7, 0}) game.Play(1001, {1_p, 2_p}, {score, 5});
  std::vector<int32_t> shown = {Rating().cautious(), game.Show(1001, "alice").rating().cautious()};
  for (const uint32_t match : {1, 2}) {
    ASSERT_THAT(registry::VoidMatch(game.At(1001 + match), match, ""), IsOk());
    shown.push_back(game.Show(1001 + match, "alice").rating().cautious());
  }
  EXPECT_THAT(ChronicleOf(game).OfPlayer(1_p)->lines(0).ratings(),
              testing::ElementsAreArray(shown));
  EXPECT_EQ(ChronicleOf(game).OfLeaders().lines(0).player(), 2);
}

TEST(Chronicle, ALongSeasonHasFewTimesAndTheTablesOwnRatingAtEach) {
  TestSeason game(kByRating);
  game.Enter({"alice", "bob", "carol"});
  std::map<int64_t, Rating> shown = {{999, {}}};
  for (uint32_t round = 1; round <= 1000; ++round) {
    const int64_t now = 1000 + round * 7;
    game.Play(now, {round % 5 == 0 ? 1_p : 2_p, 3_p}, {round % 4, round % 3});
    shown[now] = game.season().roster()[1_p].rating;
  }

  const v1::SeasonHistory history = *ChronicleOf(game).OfPlayer(1_p);
  ASSERT_LE(history.times_size(), int{Chronicle::kMostTimes});
  ASSERT_GE(history.times_size(), int{Chronicle::kMostTimes} / 2);
  EXPECT_EQ(*history.times().rbegin(), 8000);
  for (int i = 0; i < history.times_size(); ++i) {
    const Rating rating = shown.at(history.times(i));
    EXPECT_EQ(history.lines(0).ratings(i), rating.cautious());
    EXPECT_EQ(history.lines(0).estimates(i), rating.estimate);
    EXPECT_EQ(static_cast<int>(history.lines(0).uncertainties(i)), rating.uncertainty);
  }
}

TEST(Chronicle, CountsWhoIsStillIn) {
  TestSeason game;
  game.Enter({"alice", "bob", "carol"});
  game.Rolls(1001, "alice", 0);
  game.Rolls(1005, "bob", 0);
  EXPECT_THAT(ChronicleOf(game).OfLeaders().still_in(), ElementsAre(3, 2, 1));
}

TEST(FeedLine, TellsANameFromTheSameWordAndHidesAnOldOne) {
  const v1::FeedLine ban = FeedLineOf(TextProto<v1::Event>(R"(banned { player: 3 name: "was" })"));
  ASSERT_EQ(ban.pieces_size(), 2);
  EXPECT_EQ(ToJson(ban.pieces(0)), R"({"text":"was","player":3})");
  EXPECT_EQ(ToJson(ban.pieces(1)), R"({"text":" was banned","player":0})");

  const auto renamed = TextProto<v1::Event>(R"(renamed { player: 1 name: "a" old_name: "rude" })");
  EXPECT_THAT(ToJson(FeedLineOf(renamed)), testing::Not(testing::HasSubstr("rude")));
}

}  // namespace
}  // namespace darkforest::web
