#include "common/game/limits.h"
#include "services/match/replay/playback.h"
#include "tests/services/match/host/host_fixture.h"

namespace darkforest::host {
namespace {

using Play = HostFixture;

TEST_F(Play, AMatchRunsFromSeatedToFinishedAndStoresItsResultWithItsLastTick) {
  const Row& row = Open("ticks: 3");
  Bot& ann = Join("ann");
  AlwaysAnswer(ann, " TU ;");
  Join("bob");
  Run(3 * kTick);

  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0", "view 1", "view 2", "finished"));
  EXPECT_THAT(ann.status, Optional(IsOk()));
  EXPECT_EQ(ann.heard[0].seated().seats(), 2);
  EXPECT_EQ(ann.heard[1].view().answer_within_ms(), 1000);
  EXPECT_EQ(ann.heard[2].view().last_chain(), "tu");
  EXPECT_EQ(ann.heard[4].finished().last_chain(), "tu");
  EXPECT_EQ(row.result.ticks(), 3);
  const absl::StatusOr<Replay> replay = DecodeReplay(row.replay);
  ASSERT_THAT(replay, IsOk());
  EXPECT_THAT(VerifyReplay(*replay), IsOk());
}

TEST_F(Play, ChainsAreStoredInTheOrderTheyCame) {
  const Row& row = Open();
  Bot& ann = Join("ann");
  Bot& bob = Join("bob");
  SendChain(bob, 0, "td");
  SendChain(ann, 0, "tl");
  Run(kTick);
  EXPECT_THAT(row.ticks.at(0).seats(), ElementsAre(1, 0));
  EXPECT_THAT(row.ticks.at(0).chains(), ElementsAre("td", "tl"));
}

TEST_F(Play, EachRefusalGetsItsVerdictAtOnceAndIsCountedInTheStoredTick) {
  const Row& row = Open("", {"ann"});
  Bot& ann = Join("ann");
  Run(ann.heard_at[1] + kTick + absl::Milliseconds(250) - scheduler_.Now());
  SendChain(ann, 0, "tu");
  SendChain(ann, 2, "tu");
  SendChain(ann, 1, "w;w");
  ann.Say(TextProto<v1::PlayRequest>("join {}"));
  SendChain(ann, 1, "tl");
  SendChain(ann, 1, "td");
  Run(absl::ZeroDuration());

  ASSERT_THAT(ann.heard, SizeIs(8));
  const auto verdict = [&](int n) { return ann.heard[3 + n].refused(); };
  EXPECT_EQ(verdict(0).kind(), v1::VERDICT_KIND_LATE);
  EXPECT_EQ(verdict(0).late_by_ms(), 250);
  EXPECT_THAT(verdict(1).reason(), HasSubstr("tick 2 is not open"));
  EXPECT_EQ(verdict(2).kind(), v1::VERDICT_KIND_INVALID);
  EXPECT_THAT(verdict(2).reason(), HasSubstr("walk"));
  EXPECT_THAT(verdict(3).reason(), HasSubstr("must be a chain"));
  EXPECT_EQ(verdict(4).kind(), v1::VERDICT_KIND_NOT_FIRST);

  Run(kTick);
  EXPECT_THAT(row.ticks.at(1).chains(), ElementsAre("tl"));
  EXPECT_EQ(row.ticks.at(1).refusals(0).ShortDebugString(),
            TextProto<v1::Refusals>("late: 1 invalid: 3 not_first: 1").ShortDebugString());
}

TEST_F(Play, AFloodIsLeftUnreadUntilTheTickCloses) {
  const Row& row = Open();
  Bot& ann = Join("ann");
  AlwaysAnswer(ann, "tu");
  Bot& bob = Join("bob");
  for (int i = 0; i < 1000; ++i) SendChain(bob, 0, "nonsense");
  Run(kMoment);
  EXPECT_EQ(bob.unread(), 1000 - limits::kRefusalsPerTick);
  EXPECT_THAT(bob.heard.back().refused().reason(), HasSubstr("after 16 refusals"));

  Run(kTick);
  EXPECT_EQ(bob.unread(), 1000 - 2 * limits::kRefusalsPerTick);
  EXPECT_THAT(row.ticks.at(0).seats(), ElementsAre(0));
}

TEST_F(Play, ABotThatNeverReadsIsDroppedAndDelaysNobody) {
  const Row& row = Open("tick_ms: 10");
  Bot& ann = Join("ann");
  ann.StopReading();
  Bot& bob = Join("bob");
  Run(bob.heard_at[1] + absl::Seconds(3) - scheduler_.Now());
  EXPECT_THAT(ann.status, Optional(IsRefusal("slow_reader")));
  EXPECT_EQ(ann.unsent(), limits::kUnreadPlayMessages);
  EXPECT_THAT(row.ticks, SizeIs(300));
}

TEST_F(Play, ANewerStreamReplacesTheOlderAndIsToldTheTimeLeft) {
  Open("", {"ann"});
  Bot& older = Join("ann");
  Run(older.heard_at[1] + absl::Milliseconds(300) - scheduler_.Now());
  Bot& newer = Join("ann");
  EXPECT_THAT(older.status, Optional(IsRefusal("replaced")));
  EXPECT_EQ(older.status->code(), absl::StatusCode::kAborted);
  EXPECT_THAT(Story(newer), ElementsAre("seated", "view 0"));
  EXPECT_EQ(newer.heard[1].view().answer_within_ms(), 700);
}

TEST_F(Play, StrangersAreRefusedByName) {
  Open();
  EXPECT_THAT(Join("eve").status, Optional(IsRefusal("not_seated")));
  EXPECT_THAT(Join("spectator").status, Optional(IsRefusal("not_seated")));

  const auto hasty = std::make_shared<Bot>(scheduler_, HashOf("ann"));
  host_->Play(TextProto<v1::PlayRequest>("chain {}"), hasty);
  EXPECT_THAT(hasty->status, Optional(IsRefusal("join_first")));

  Bot& lost = Join("ann", "match: 9");
  Run(kWaitForUnknownMatch + absl::Seconds(1));
  EXPECT_THAT(lost.status, Optional(IsRefusal("unknown_match", "match 9")));
}

TEST_F(Play, ABotThatComesBeforeItsMatchIsClaimedWaitsForIt) {
  Bot& ann = Join("ann");
  Open("", {"ann"});
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
}

TEST_F(Play, AResetTokenStopsWorkingBeforeTheNextView) {
  Row& row = Open("", {"ann"});
  Bot& thief = Join("ann");
  Change(row).set_seat_token_hashes(0, AsString(HashOf("new")));
  Run(kTick);
  EXPECT_THAT(Story(thief), ElementsAre("seated", "view 0"));
  EXPECT_THAT(thief.status, Optional(IsRefusal("unknown_token", "reset")));
}

TEST_F(Play, AJoinIsJudgedByTheTokensOfThatMoment) {
  Row& row = Open("", {"ann"});
  Bot& thief = Join("ann");
  SendChain(thief, 0, "w");
  Run(kMoment);
  Change(row).set_seat_token_hashes(0, AsString(HashOf("new")));
  EXPECT_THAT(Join("ann").status, Optional(IsRefusal("not_seated")));

  Bot& owner = Join("new");
  SendChain(owner, 0, "tu");
  Run(kTick);
  EXPECT_THAT(row.ticks.at(0).chains(), ElementsAre("tu"));
}

TEST_F(Play, APlayerWhoIsOutOfTheSeasonDiesAndIsToldAgainOnRejoining) {
  Row& row = Open();
  Bot& ann = Join("ann");
  Join("bob");
  Change(row).add_removed_seats(0);
  Run(3 * kTick);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0", "view 1", "died"));
  EXPECT_EQ(ann.heard.back().died().cause(), v1::DEATH_CAUSE_REMOVED);
  EXPECT_THAT(row.ticks.at(1).removed_seats(), ElementsAre(0));
  EXPECT_THAT(row.ticks.at(2).removed_seats(), IsEmpty());
  EXPECT_THAT(Story(Join("ann")), ElementsAre("seated", "died"));
}

TEST_F(Play, NothingLeavesBeforeItsTickIsStored) {
  Row& row = Open();
  Change(row).add_removed_seats(0);
  Bot& ann = Join("ann");
  Bot& bob = Join("bob");
  Watcher& spectator = Watch("spectator");
  registry_.takes = absl::Seconds(2);
  Run(kTick + kMoment);
  registry_.takes = absl::ZeroDuration();
  Bot& ann_again = Join("ann", "match: 1 resend_history: true");
  Watcher& latecomer = Watch("spectator");
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
  EXPECT_THAT(Story(ann_again), ElementsAre("seated"));
  EXPECT_THAT(Story(bob), ElementsAre("seated", "view 0"));
  EXPECT_THAT(Story(spectator), ElementsAre("opened", "frame 0"));
  EXPECT_THAT(Story(latecomer), ElementsAre("opened", "frame 0"));

  Run(absl::Seconds(2));
  EXPECT_THAT(Story(ann_again), ElementsAre("seated", "died"));
  EXPECT_EQ(Story(bob).back(), "view 1");
  EXPECT_EQ(Story(spectator).back(), "frame 1");
}

}  // namespace
}  // namespace darkforest::host
