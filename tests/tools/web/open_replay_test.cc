#include "tools/web/open_replay.h"

#include <string>

#include "common/base/json.h"
#include "common/game/settings.h"
#include "gmock/gmock.h"
#include "services/match/replay/recording.h"
#include "tests/support/replay_file.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest::web {
namespace {

// A match in which two players turn on the spot.
std::string ReplayFileOf(const v1::MatchSettings& settings) {
  auto header = TextProto<v1::ReplayHeader>(R"pb(seats { name: "a" }
                                                 seats { name: "b" })pb");
  header.set_seed(AsString(SeedFromNumber(1)));
  *header.mutable_settings() = *CompleteMatchSettings(settings, header.seats_size());
  Recording recording = *Recording::Start(header);
  while (!recording.match().over()) {
    const char* turn = recording.match().tick().value() % 3 == 0 ? "tu" : "tl";
    recording.Play({.moves = {{SeatNumber(0), *Chain::Parse(turn, 1)}}});
  }
  return ReplayFileOf(recording);
}

std::string ShortReplayFile() { return ReplayFileOf(TextProto<v1::MatchSettings>("ticks: 150")); }

TEST(OpenReplay, GivesTheSameFramesInAnyOrder) {
  const auto replay = *OpenReplay::Open(ShortReplayFile());
  const v1::FramePage in_order = *replay->Frames(0, 10);
  for (const uint32_t tick : {7, 2, 2, 9, 0}) {
    EXPECT_EQ(ToJson(replay->Frames(tick, 1)->frames(0)), ToJson(in_order.frames(tick)));
  }
}

TEST(OpenReplay, APageCarriesTheNotesOfItsFrames) {
  Replay noted = *DecodeReplay(ShortReplayFile());
  for (const uint32_t tick : {4, 5, 6, 7})
    noted.notes.Append(TickNumber(tick), SeatNumber(1), "hi");
  const v1::FramePage page = *(*OpenReplay::Open(EncodeReplay(noted)))->Frames(5, 2);
  ASSERT_EQ(page.notes_size(), 2);
  EXPECT_EQ(ToJson(page.notes(1)), R"({"tick":6,"seat":1,"text":"hi"})");
}

TEST(OpenReplay, APageEndsAtTheLastFrameOrAtItsBounds) {
  const auto replay = *OpenReplay::Open(ShortReplayFile());
  EXPECT_EQ(replay->Frames(149, 10)->frames_size(), 2);
  EXPECT_EQ(replay->Frames(0, UINT32_MAX)->frames_size(), int{OpenReplay::kMostFramesInPage});
  EXPECT_THAT(replay->Frames(151, 1), IsRefusal("unknown_tick", "0 to 150"));

  auto crowded = TextProto<v1::MatchSettings>("ticks: 20 items { flag { count: 5000 } }");
  for (int row = 0; row < 80; ++row) crowded.mutable_map()->append(80, 'G').append("\n");
  EXPECT_LT((*OpenReplay::Open(ReplayFileOf(crowded)))->Frames(0, 20)->frames_size(), 5);
}

TEST(OpenReplay, RetellsOnlyATickThatASeatPlayed) {
  const auto replay = *OpenReplay::Open(ShortReplayFile());
  const auto present = TextProto<v1::Match>("seats { name: 'new' } seats { name: 'b' }");
  EXPECT_EQ(replay->Retell(0, 3, present.seats())->name(), "new");
  EXPECT_THAT(replay->Retell(2, 3, {}), IsRefusal("unknown_seat"));
  EXPECT_THAT(replay->Retell(0, 150, {}), IsRefusal("no_view"));
}

TEST(OpenReplay, RefusesAForgedResult) {
  Replay forged = *DecodeReplay(ShortReplayFile());
  forged.header.mutable_result()->mutable_seats(0)->set_score(20);
  EXPECT_THAT(OpenReplay::Open(EncodeReplay(forged)), IsRefusal("wrong_result"));
}

TEST(ReplayCache, ForgetsTheReplayThatWasUsedLongestAgo) {
  const std::string file = ShortReplayFile();
  ReplayCache cache(2 * (*OpenReplay::Open(file))->Bytes());
  std::string fetched;
  for (const std::string key : {"a", "b", "a", "c", "a", "b"}) {
    const auto fetch = [&] {
      fetched += key;
      return std::string(file);
    };
    EXPECT_THAT(cache.Get(key, fetch), IsOk());
  }
  EXPECT_EQ(fetched, "abcb");
}

}  // namespace
}  // namespace darkforest::web
