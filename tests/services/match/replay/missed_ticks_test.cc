#include "services/match/replay/missed_ticks.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/recorded_match.h"
#include "tests/support/replay_file.h"

namespace darkforest {
namespace {

TEST(MissedTicksTest, CountsOnlyTicksBegunAliveWithNoChainAccepted) {
  Recording recording = Recording::Start(HeaderOfRow("aFbc", "ticks: 4")).value();
  recording.Play({.moves = MovesOf({"a tu"}), .refusals = {{SeatOf('b'), 1, 0, 0}}});
  // Seat c walks into the void.
  recording.Play(TickOf({"a tu", "b tu", "c tr;w"}));
  recording.Play(TickOf({"a tu", "c tu"}));
  recording.Play(TickOf({"a tu"}));
  EXPECT_THAT(MissedTicks(DecodeReplay(ReplayFileOf(recording)).value()),
              testing::ElementsAre(0, 3, 1));
}

}  // namespace
}  // namespace darkforest
