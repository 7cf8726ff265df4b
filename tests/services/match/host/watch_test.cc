#include "common/game/limits.h"
#include "tests/services/match/host/host_fixture.h"

namespace darkforest::host {
namespace {

using Watching = HostFixture;

TEST_F(Watching, OnlySpectatorsSeeAHiddenBoard) {
  Open("ticks: 2", {"ann"});
  Watcher& spectator = Watch("spectator");
  const std::vector<Watcher*> others = {&Watch(), &Watch("ann"), &Watch("eve")};
  Run(kWaitToJoin + 2 * kTick);

  EXPECT_THAT(Story(spectator), ElementsAre("opened", "frame 0", "frame 1", "frame 2", "result"));
  EXPECT_THAT(spectator.status, Optional(IsOk()));
  for (const Watcher* other : others) {
    EXPECT_THAT(Story(*other), ElementsAre("opened", "progress 0", "progress 1", "result"));
    EXPECT_FALSE(other->heard[0].opened().board_visible());
  }
}

TEST_F(Watching, AnyoneSeesAPublicBoardFromTheTickAtWhichTheyCome) {
  Open("live_board: LIVE_BOARD_PUBLIC");
  Run(kWaitToJoin + 100.5 * kTick);
  EXPECT_THAT(Story(Watch()), ElementsAre("opened", "frame 100"));
}

TEST_F(Watching, AFrameIsBuiltOnceForAllAndNotAtAllForNone) {
  Open();
  Watch();
  scheduler_.jobs_run_aside = 0;
  Run(kWaitToJoin + 2.5 * kTick);
  EXPECT_EQ(scheduler_.jobs_run_aside, 0);

  Watcher& first = Watch("spectator");
  Watcher& second = Watch("spectator");
  Run(2 * kTick);
  EXPECT_THAT(first.shared, SizeIs(3));
  EXPECT_EQ(first.shared, second.shared);
  EXPECT_EQ(scheduler_.jobs_run_aside, 3);

  first.HangUp();
  second.HangUp();
  Run(2 * kTick);
  EXPECT_EQ(scheduler_.jobs_run_aside, 3);
}

TEST_F(Watching, ASlowReaderSkipsTicksButGetsTheEnd) {
  Open("ticks: 50");
  Watcher& slow = Watch("spectator");
  slow.StopReading();
  Run(kWaitToJoin + 50 * kTick);
  EXPECT_THAT(Story(slow),
              ElementsAre("opened", "frame 0", "frame 1", "frame 2", "frame 50", "result"));
}

TEST_F(Watching, ANewSpectatorSeesAtOnceAndARevokedOneSeesNoFurtherFrame) {
  Row& row = Open("", {"ann"});
  Join("ann");
  Change(row).add_watcher_token_hashes(AsString(HashOf("guest")));
  Watcher& guest = Watch("guest");
  Change(row).mutable_watcher_token_hashes()->RemoveLast();
  Run(2 * kTick);
  EXPECT_THAT(Story(guest), ElementsAre("opened", "frame 0"));
  EXPECT_THAT(guest.status, Optional(IsRefusal("unknown_token", "revoked")));
}

TEST_F(Watching, AFreezeClosesEvenAPublicBoardToThoseWhoAreNotListed) {
  Row& row = Open("ticks: 2 live_board: LIVE_BOARD_PUBLIC", {"ann"});
  Watcher& listed = Watch("spectator");
  Watcher& early = Watch();
  Change(row).set_frozen(true);
  Run(kWaitToJoin + 1.5 * kTick);
  EXPECT_THAT(Watch().status, Optional(IsRefusal("results_frozen")));
  Run(kTick);
  EXPECT_THAT(Story(early), ElementsAre("opened", "frame 0"));
  EXPECT_THAT(early.status, Optional(IsRefusal("results_frozen")));
  EXPECT_EQ(Story(listed).back(), "result");
}

TEST_F(Watching, AFreezeThatBeginsWithTheLastTickHidesTheResult) {
  Open("ticks: 1", {"ann"}).freezes_at_last_tick = true;
  Watcher& spectator = Watch("spectator");
  Run(kWaitToJoin + 2 * kTick);
  EXPECT_THAT(Story(spectator), ElementsAre("opened", "frame 0"));
  EXPECT_THAT(spectator.status, Optional(IsRefusal("results_frozen")));
}

TEST_F(Watching, ACrowdCannotKeepASpectatorOut) {
  Open();
  for (int i = 0; i < limits::kPublicWatchers; ++i) ASSERT_TRUE(Watch().open());
  EXPECT_THAT(Watch().status, Optional(IsRefusal("too_many_watchers")));
  EXPECT_TRUE(Watch("spectator").open());
}

}  // namespace
}  // namespace darkforest::host
