#include "tools/report/report_builder.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/recorded_match.h"
#include "tests/support/replay_file.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

// Whoever starts beside the flag takes it, is punched dead, and has their pack picked up.
Replay Feeding(uint32_t match, char giver, char taker) {
  v1::ReplayHeader header = HeaderOfRow({giver, kFlag, taker}, "ticks: 3 player { hp: 10 }");
  header.set_match(match);
  Recording recording = Recording::Start(header).value();
  recording.Play(
      {.moves = MovesOf({std::string{giver} + " w"}), .refusals = {{SeatOf('a'), 1, 2, 3}}});
  recording.Play(TickOf({std::string{taker} + " tl;s-1;w"}));
  recording.Play({});
  return DecodeReplay(ReplayFileOf(recording)).value();
}

TEST(ReportBuilderTest, ListsWhoKeepsTakingWhosePack) {
  ReportBuilder builder;
  for (const Replay& replay : {Feeding(1, 'a', 'b'), Feeding(2, 'b', 'a'), Feeding(3, 'b', 'a')}) {
    ASSERT_THAT(builder.Add(replay), IsOk());
  }
  const v1::ConductReport report = builder.Report(2);
  ASSERT_EQ(report.pack_flows_size(), 1);
  EXPECT_EQ(report.pack_flows(0).DebugString(), TextProto<v1::PackFlow>(R"pb(
                                                  taker { player: 1 name: "a" }
                                                  giver { player: 2 name: "b" }
                                                  matches: 2
                                                  shared_matches: 3
                                                  flags: 2
                                                  kills: 2
                                                  returned: 1
                                                  expected: 2
                                                  chance: 1)pb")
                                                    .DebugString());
  EXPECT_EQ(builder.Report(1).pack_flows(1).taker().name(), "b");
}

TEST(ReportBuilderTest, CountsEachPlayersChainsAndEachMatchOnce) {
  ReportBuilder builder;
  for (const Replay& replay : {Feeding(1, 'a', 'b'), Feeding(2, 'b', 'a'), Feeding(2, 'b', 'a')}) {
    ASSERT_THAT(builder.Add(replay), IsOk());
  }
  EXPECT_EQ(builder.Report(1).chains(0).DebugString(), TextProto<v1::ChainCounts>(R"pb(
                                                         player { player: 1 name: "a" }
                                                         matches: 2
                                                         ticks: 5
                                                         accepted: 2
                                                         late: 2
                                                         invalid: 4
                                                         not_first: 6)pb")
                                                           .DebugString());
}

TEST(ReportBuilderTest, LeavesOutHouseBots) {
  Replay replay = Feeding(1, 'b', 'a');
  replay.header.mutable_seats(1)->set_player(0);
  ReportBuilder builder;
  ASSERT_THAT(builder.Add(replay), IsOk());
  EXPECT_EQ(builder.Report(1).pack_flows_size(), 0);
  EXPECT_EQ(builder.Report(1).chains_size(), 1);
}

TEST(ReportBuilderTest, AForgeryOrAnotherSeasonCountsForNothing) {
  ReportBuilder builder;
  ASSERT_THAT(builder.Add(Feeding(1, 'a', 'b')), IsOk());
  Replay replay = Feeding(2, 'a', 'b');
  replay.header.mutable_result()->mutable_seats(0)->set_score(1);
  EXPECT_THAT(builder.Add(replay), IsRefusal("wrong_result"));
  replay.header.set_season(2);
  EXPECT_THAT(builder.Add(replay), IsRefusal("mixed_seasons"));
  EXPECT_EQ(builder.Report(1).matches(), 1);
}

}  // namespace
}  // namespace darkforest
