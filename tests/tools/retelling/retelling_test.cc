// A replay told again: whole as a transcript, or one seat's tick in sentences.

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/recorded_match.h"
#include "tests/support/replay_file.h"
#include "tests/support/status_matchers.h"
#include "tools/retelling/seat_tick.h"
#include "tools/retelling/transcript.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

Replay PlayRow(const std::string& row, const std::vector<TickInput>& ticks) {
  const std::string settings = "player { hp: 20 } ticks: " + std::to_string(ticks.size());
  Recording recording = Recording::Start(HeaderOfRow(row, settings)).value();
  for (const TickInput& tick : ticks) recording.Play(tick);
  return DecodeReplay(ReplayFileOf(recording)).value();
}

TEST(TranscriptTest, HasTheLayoutOfTheVectorsWithZerosIncluded) {
  const Replay replay = PlayRow("aFb", {{.removed = {SeatOf('b')}, .moves = MovesOf({"a w"})}, {}});
  std::string json;
  const auto write = [&](absl::string_view lines) { json.append(lines.begin(), lines.end()); };
  ASSERT_THAT(WriteTranscript(replay, TranscriptExtent::kPlay, write), IsOk());
  EXPECT_EQ(json, R"({
"terrain":["00000","0GGG0","00000"],
"items":[".....","..F..","....."],
"spawns":[{"player":0,"row":1,"col":1},{"player":1,"row":1,"col":3}],
"ticks":[
{"tick":0,"views":[{"player":0,"hp":20,"armor":0,"facing":"right","left":"0","center":"XFE0","right":"0","bag":""},{"player":1,"hp":20,"armor":0,"facing":"right","left":"0","center":"X0","right":"0","bag":""}],"actions":[{"player":0,"chain":"w"}],"deaths":[{"player":1,"cause":"removed"}]},
{"tick":1,"views":[{"player":0,"hp":20,"armor":0,"facing":"right","left":"0","center":"XG0","right":"0","bag":"F"}],"actions":[],"deaths":[]}
],
"final_terrain":["00000","0GGG0","00000"],
"final_items":[".....",".....","....."],
"results":[{"player":0,"alive":true,"row":1,"col":2,"kills":0,"score":1},{"player":1,"alive":false,"row":1,"col":3,"kills":0,"score":0}]}
)");
}

TEST(TranscriptTest, WritesNothingOfAReplayThatDoesNotVerify) {
  Replay replay = PlayRow("ab", {{}});
  replay.header.mutable_result()->mutable_seats(0)->set_kills(1);
  EXPECT_THAT(WriteTranscript(replay, TranscriptExtent::kPlay, [](absl::string_view) { FAIL(); }),
              IsRefusal("wrong_result"));
}

TEST(SeatTickTest, SaysWhatEachChainDid) {
  const Replay replay = PlayRow("aFb", {TickOf({"b tl;w;s-1", "a w;s3"}), TickOf({"a s-1"}),
                                        TickOf({"a s-1;w", "b s-1"}), TickOf({"a tu;w;s-1"})});
  const auto outcome = [&](char player, uint32_t tick) {
    return SeatTickOf(replay, SeatOf(player), TickNumber(tick)).value().outcome();
  };
  EXPECT_THAT(outcome('b', 0),
              ElementsAre("The chain ran as number 1 of 2.", "Walked to row 1, column 2.",
                          "Picked up F.", "Attacked with a punch and hit a (seat 0).",
                          "Ended the tick facing left, with 20 HP."));
  EXPECT_THAT(outcome('a', 0),
              ElementsAre("The chain ran as number 2 of 2.", "The walk was blocked.",
                          "Slot 3 holds no weapon, so nothing was fired.",
                          "Was hit by b (seat 1) with a punch.",
                          "Ended the tick facing right, with 10 HP."));
  EXPECT_THAT(outcome('a', 2),
              testing::IsSupersetOf({"Attacked with a punch and killed b (seat 1).",
                                     "Picked up the pack of b (seat 1)."}));
  EXPECT_THAT(outcome('b', 2),
              ElementsAre("Was dead before the chain's turn came.",
                          "Was hit by a (seat 0) with a punch.", "Died: attack by a (seat 0)."));
  EXPECT_THAT(outcome('a', 3), ElementsAre("The chain ran as number 1 of 1.",
                                           "Walked to row 0, column 2.", "Died: void."));
}

TEST(SeatTickTest, ShowsTheViewChainAndRefusalsOfThatTick) {
  const Replay replay = PlayRow(
      "aFb", {TickOf({"a w"}), {.moves = MovesOf({"a tl"}), .refusals = {{SeatOf('a'), 2, 0, 0}}}});
  const v1::SeatTick shown = SeatTickOf(replay, SeatOf('a'), TickNumber(1)).value();
  EXPECT_EQ(shown.view().center(), "XE0");
  EXPECT_EQ(shown.view().last_chain(), "w");
  EXPECT_EQ(shown.chain(), "tl");
  EXPECT_EQ(shown.refusals().late(), 2);
}

TEST(SeatTickTest, RefusesATickWithNoView) {
  const Replay replay = PlayRow("ab", {TickOf({"b w"}), {}});
  EXPECT_THAT(SeatTickOf(replay, SeatOf('b'), TickNumber(1)),
              IsRefusal("no_view", "died in tick 0"));
  EXPECT_THAT(SeatTickOf(replay, SeatOf('a'), TickNumber(2)), IsRefusal("no_view", "has 2 ticks"));
}

}  // namespace
}  // namespace darkforest
