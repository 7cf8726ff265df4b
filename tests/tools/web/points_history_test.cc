#include "tools/web/points_history.h"

#include "gmock/gmock.h"
#include "tests/support/text_proto.h"

namespace darkforest::web {
namespace {

using ::testing::ElementsAre;

constexpr int64_t kStart = 100;

v1::Match Scored(uint32_t number, int64_t ended_at, uint32_t player, uint32_t points) {
  v1::Match match;
  match.set_number(number);
  match.set_state(v1::MATCH_STATE_SCORED);
  match.set_ended_at(ended_at);
  v1::Award& award = *match.add_awards();
  award.set_player(player);
  award.set_points(points);
  return match;
}

v1::ListStandingsResponse Leaders() {
  return TextProto<v1::ListStandingsResponse>(R"pb(
    standings { player { number: 2 name: "bob" } }
    standings { player { number: 1 name: "alice" } }
  )pb");
}

TEST(PointsHistory, CountsEachMatchOnceInWhateverOrder) {
  PointsHistory history;
  for (const v1::Match& match : {Scored(3, 102, 2, 5), Scored(3, 102, 2, 5), Scored(1, 100, 2, 1),
                                 Scored(2, 101, 1, 4), Scored(1, 100, 2, 1)}) {
    history.Add(match);
  }
  const v1::PointsChart chart = history.Chart(Leaders(), kStart);
  EXPECT_THAT(chart.times(), ElementsAre(99, 100, 101, 102));
  ASSERT_EQ(chart.lines_size(), 2);
  EXPECT_EQ(chart.lines(0).name(), "bob");
  EXPECT_THAT(chart.lines(0).points(), ElementsAre(0, 1, 1, 6));
  EXPECT_THAT(chart.lines(1).points(), ElementsAre(0, 0, 4, 4));
}

TEST(PointsHistory, StillMissesAMatchThatIsRunning) {
  PointsHistory history;
  history.Add(TextProto<v1::Match>("number: 1 state: MATCH_STATE_RUNNING"));
  history.Add(Scored(2, 101, 1, 4));
  EXPECT_EQ(history.oldest_missing(), 1U);
  history.Add(TextProto<v1::Match>("number: 1 state: MATCH_STATE_VOIDED"));
  EXPECT_EQ(history.oldest_missing(), 3U);
}

TEST(PointsHistory, ALongSeasonMakesASmallChartWithExactTotals) {
  PointsHistory history;
  for (uint32_t match = 10'000; match > 0; --match) history.Add(Scored(match, match * 1000, 1, 3));
  const v1::PointsChart chart = history.Chart(Leaders(), kStart);
  EXPECT_EQ(chart.times_size(), PointsHistory::kMostTimes);
  ASSERT_EQ(chart.lines_size(), 1);
  EXPECT_EQ(*chart.lines(0).points().rbegin(), 30'000);
}

}  // namespace
}  // namespace darkforest::web
