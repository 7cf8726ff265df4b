#include "services/match/replay/recording.h"

#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/match/replay/playback.h"
#include "tests/support/recorded_match.h"
#include "tests/support/replay_file.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

Recording StartRow(const std::string& settings = "ticks: 3") {
  return Recording::Start(HeaderOfRow("aFbc", settings)).value();
}

absl::Status Redo(Recording& recording, const std::string& stored) {
  return recording.Redo(TextProto<v1::StoredTick>(stored));
}

TEST(RecordingTest, StoresRemovalsChainsAndRefusals) {
  Recording recording = StartRow();
  recording.Play({.removed = {SeatOf('c')},
                  .moves = MovesOf({"b TL", "a w;"}),
                  .refusals = {{SeatOf('b'), 2, 3, 4}}});
  EXPECT_EQ(recording.StoredTick().DebugString(),
            TextProto<v1::StoredTick>(R"pb(
              removed_seats: 2
              seats: [ 1, 0 ]
              chains: [ "tl", "w" ]
              refusals { seat: 1 late: 2 invalid: 3 not_first: 4 })pb")
                .DebugString());
  v1::Frame frame;
  recording.FillFrame(frame);
  EXPECT_EQ(frame.seats(1).refusals().not_first(), 4);

  recording.Play({.removed = {SeatOf('c')}, .moves = MovesOf({"c w"})});
  EXPECT_EQ(recording.StoredTick().ShortDebugString(), "tick: 1") << "the dead are dropped";
}

TEST(RecordingTest, EachMatchHasItsOwnSettingsAndSeatsWhateverCameBefore) {
  v1::ReplayHeader header = HeaderOfRow("aFbc", "ticks: 3");
  EXPECT_EQ(Recording::Start(header)->match().seats(), 3);
  header.add_seats();
  EXPECT_THAT(Recording::Start(header), IsRefusal("invalid_replay"));
  header.mutable_seats()->DeleteSubrange(2, 2);
  EXPECT_EQ(Recording::Start(header)->match().seats(), 2);
  header.mutable_settings()->set_ticks(4);
  EXPECT_EQ(Recording::Start(header)->replay().header.settings().ticks(), 4);
}

TEST(RecordingTest, ATakeoverMakesTheSameFile) {
  for (const std::string order : {"ORDER_ARRIVAL", "ORDER_SHUFFLED"}) {
    Recording first = StartRow("ticks: 20 order: " + order);
    Recording second = StartRow("ticks: 20 order: " + order);
    while (!first.match().over()) {
      const TickInput tick = TickOf({"c tl;s-1", "a tr;w;s-1", "b tl;s-1"});
      first.Play(tick);
      if (first.match().tick() <= TickNumber(10)) {
        ASSERT_THAT(second.Redo(first.StoredTick()), IsOk());
      } else {
        second.Play(tick);
      }
    }
    EXPECT_EQ(ReplayFileOf(first), ReplayFileOf(second));
  }
}

TEST(RecordingTest, RefusesAStoredTickThatBreaksTheRules) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"tick: 5", "the next one is 1"},
      {"tick: 1 seats: 0", "one chain for each seat"},
      {"tick: 1 seats: 0 chains: 'w;w'", "second walk"},
      {"tick: 1 seats: 4000000000 chains: 'w'", "does not exist"},
      {"tick: 1 seats: [0, 0] chains: ['w', 'w']", "twice"},
      {"tick: 1 seats: 2 chains: 'w'", "which is dead"},
      {"tick: 1 removed_seats: 3", "does not exist"},
      {"tick: 1 removed_seats: [1, 0]", "seat order"},
      {"tick: 1 refusals { seat: 3 }", "does not exist"}};
  for (const auto& [stored, words] : faults) {
    Recording recording = StartRow();
    ASSERT_THAT(Redo(recording, "removed_seats: 2"), IsOk());
    EXPECT_THAT(Redo(recording, stored), IsRefusal("invalid_tick", words));
  }
}

TEST(RecordingTest, RefusesATickAfterTheEnd) {
  Recording recording = StartRow("ticks: 1");
  recording.Play({});
  EXPECT_THAT(Redo(recording, "tick: 1"), IsRefusal("invalid_tick", "already over"));
}

TEST(RecordingTest, RefusesAnOrderThatIsNotTheSeeds) {
  Recording honest = StartRow("order: ORDER_SHUFFLED");
  honest.Play(TickOf({"a tu", "b tu"}));
  v1::StoredTick stored = honest.StoredTick();
  stored.mutable_seats()->SwapElements(0, 1);
  EXPECT_THAT(StartRow("order: ORDER_SHUFFLED").Redo(stored), IsRefusal("invalid_tick", "order"));
}

TEST(RecordingTest, RefusesABadHeader) {
  v1::ReplayHeader header = HeaderOfRow("ab", "");
  header.clear_seats();
  EXPECT_THAT(Recording::Start(header), IsRefusal("invalid_replay", "1 to 200 seats"));
  header.set_seed("short");
  EXPECT_THAT(Recording::Start(header), IsRefusal("invalid_replay", "32 bytes"));
}

TEST(RecordingTest, CanBePlayedBackWhileItGoesOn) {
  Recording recording = StartRow();
  Playback playback = Playback::Start(recording.replay()).value();
  EXPECT_TRUE(playback.AtEnd());
  recording.Play(TickOf({"a w"}));
  ASSERT_FALSE(playback.AtEnd());
  ASSERT_THAT(playback.Advance(), IsOk());
  EXPECT_EQ(playback.match().ViewOf(SeatOf('a')).bag, "F");
  EXPECT_THAT(playback.Finish(), IsRefusal("invalid_replay", "before the match is over"));
}

}  // namespace
}  // namespace darkforest
