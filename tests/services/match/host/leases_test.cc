#include "services/match/replay/playback.h"
#include "tests/services/match/host/host_fixture.h"

namespace darkforest::host {
namespace {

using Leases = HostFixture;

TEST_F(Leases, AreRenewedThroughALongTick) {
  const Row& row = Open("tick_ms: 60000");
  for (int second = 0; second < 30; ++second) {
    Run(absl::Seconds(1));
    EXPECT_LE(scheduler_.Now() - row.renewed_at, absl::Seconds(3));
  }
}

TEST_F(Leases, AMatchPausesWhileTheRegistryIsAwayAndThenHasFullWindows) {
  const Row& row = Open("", {"ann"});
  Bot& ann = Dial("ann");
  AlwaysAnswer(ann, "tu");
  Run(kMoment);
  registry_.away = true;
  Run(5 * kTick);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));

  registry_.away = false;
  Run(kRetryAfter + kTick);
  ASSERT_THAT(Story(ann), ElementsAre("seated", "view 0", "view 1", "view 2"));
  EXPECT_EQ(ann.heard_at[3] - ann.heard_at[2], kTick);
  EXPECT_THAT(row.ticks.at(0).chains(), ElementsAre("tu"));
  EXPECT_THAT(monitor_.warnings, SizeIs(2));
}

TEST_F(Leases, AHostThatIsCutOffSendsItsBotsAwayAndWaitsForThemIfItGetsThrough) {
  const Row& row = Open("", {"ann"});
  Bot& ann = Join("ann");
  registry_.away = true;
  Run(kSendAwayAfter + 2 * kTick);
  EXPECT_THAT(ann.status, Optional(IsRefusal("registry_away")));

  registry_.away = false;
  Run(2 * kTick);
  EXPECT_THAT(row.ticks, SizeIs(1));
  EXPECT_THAT(Story(Join("ann")), ElementsAre("seated", "view 1"));
}

TEST_F(Leases, NoCallerRenewsTheLeaseOfAMatchThatIsStuck) {
  const Row& row = Open("", {"ann"});
  Join("ann");
  registry_.refuses_ticks = true;
  Run(kSendAwayAfter + 2 * kTick);
  const absl::Time renewed_at = row.renewed_at;
  Bot& ann = Join("ann");
  Join("eve");
  Watch("spectator");
  Watch("eve");
  Run(3 * kTick);
  EXPECT_EQ(row.renewed_at, renewed_at);

  registry_.refuses_ticks = false;
  Run(1.5 * kTick);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 1"));
}

TEST_F(Leases, MadeUpTokensCostTheRegistryTwoCallsASecondAndDelayNoPlayer) {
  Open("tick_ms: 60000", {"ann"});
  Join("ann");
  registry_.store_calls.clear();
  for (int i = 0; i < 50; ++i) {
    Watch(absl::StrCat("watcher ", i));
    Join(absl::StrCat("player ", i));
  }
  EXPECT_THAT(registry_.store_calls, SizeIs(100 * kMoment / kBetweenUnknownTokenChecks + 1));
  Join("eve");
  EXPECT_THAT(Story(Join("ann")), ElementsAre("seated", "view 0"));

  Run(kBetweenUnknownTokenChecks);
  for (const auto& watcher : watchers_) EXPECT_EQ(Story(*watcher).at(0), "opened");
  EXPECT_THAT(bots_.at(50)->status, Optional(IsRefusal("not_seated")));
}

TEST_F(Leases, ANewMatchWithTheNumberOfOneThatARestoreLostTakesItsPlace) {
  Row& row = Open("tick_ms: 60000", {"ann"});
  Bot& in_lost_match = Join("ann");
  row.claim.mutable_lease()->set_fence(99);
  row.claim.set_seed(AsString(SeedFromNumber(8)));
  Bot& too_early = Join("ann");
  EXPECT_THAT(in_lost_match.status, Optional(IsRefusal("match_moved")));
  EXPECT_THAT(Story(too_early), IsEmpty());

  row.holder.clear();
  Run(kMoment);
  EXPECT_THAT(Story(Join("ann")), ElementsAre("seated", "view 0"));
}

TEST_F(Leases, AWriteWhoseReplyIsLostIsRepeatedUnchanged) {
  const Row& row = Open("ticks: 1", {"ann"});
  Bot& ann = Join("ann");
  registry_.loses_replies = true;
  Run(2 * kTick);
  EXPECT_THAT(row.ticks, SizeIs(1));
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));

  SendChain(ann, 0, "tu");
  registry_.loses_replies = false;
  Run(kTick);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0", "refused", "finished"));
}

TEST_F(Leases, TheNextHostSendsTheInterruptedTickAgainOnceTheBotsAreBack) {
  const Row& row = Open();
  Bot& before = Dial("ann");
  AlwaysAnswer(before, "td");
  Join("bob");
  Run(20.5 * kTick);
  Crash();
  Bot& after = Join("ann");
  EXPECT_THAT(Story(after), ElementsAre("seated"));
  Join("bob");

  ASSERT_THAT(Story(after), ElementsAre("seated", "view 20"));
  EXPECT_EQ(after.heard.back().DebugString(), before.heard.back().DebugString());
  EXPECT_THAT(row.ticks, SizeIs(20));
  EXPECT_EQ(monitor_.takeovers, 1);
}

TEST_F(Leases, TheNextHostWaitsOnlyAMomentForBotsThatStayAway) {
  Open();
  Run(kWaitToJoin + 1.5 * kTick);
  Crash();
  Bot& ann = Join("ann");
  Run(kWaitToJoin);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 1"));
}

TEST_F(Leases, ABotWaitsForAMatchThatIsSlowToLoad) {
  Open("", {"ann"});
  Run(kWaitToJoin + 1.5 * kTick);
  scheduler_.aside_takes = 1.25 * kWaitForUnknownMatch;
  Crash();
  Bot& ann = Join("ann");
  Run(2 * scheduler_.aside_takes);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 1"));
}

TEST_F(Leases, ALargeTakeoverLoadsAFewMatchesAtATimeAndKeepsEveryLease) {
  for (int match = 0; match < 40; ++match) Open();
  Run(kWaitToJoin + 3 * kTick);
  scheduler_.aside_takes = absl::Seconds(1);
  scheduler_.jobs_run_aside = 0;
  Crash();
  EXPECT_EQ(scheduler_.jobs_run_aside, 8);

  const size_t stored = registry_.rows.back().ticks.size();
  for (int second = 0; second < 15; ++second) {
    Run(absl::Seconds(1));
    for (const Row& row : registry_.rows) {
      ASSERT_LE(scheduler_.Now() - row.renewed_at, absl::Seconds(3));
    }
  }
  EXPECT_GT(registry_.rows.back().ticks.size(), stored);
}

TEST_F(Leases, HouseBotsPlayOnAfterATakeoverAsIfThereHadBeenNone) {
  const auto open = [&]() -> Row& {
    return Open("ticks: 100 order: ORDER_SHUFFLED", {}, {"gatherer", "hunter", "wanderer"});
  };
  const Row& disturbed = open();
  Run(80 * kTick);
  Crash();
  ASSERT_THAT(disturbed.ticks, SizeIs(80));
  const Row& calm = open();
  Run(101 * kTick);

  ASSERT_THAT(disturbed.ticks, SizeIs(100));
  for (size_t tick = 0; tick < 100; ++tick) {
    ASSERT_EQ(disturbed.ticks[tick].DebugString(), calm.ticks.at(tick).DebugString());
  }
  EXPECT_THAT(VerifyReplay(DecodeReplay(disturbed.replay).value()), IsOk());
}

TEST_F(Leases, AHostThatLostItsLeaseStoresNothingAndSendsItsBotsBack) {
  Row& row = Open("", {"ann"});
  Bot& ann = Join("ann");
  Watcher& watcher = Watch();
  row.claim.mutable_lease()->set_fence(99);
  Run(3 * kTick);
  EXPECT_THAT(row.ticks, IsEmpty());
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
  EXPECT_THAT(ann.status, Optional(IsRefusal("match_moved")));
  EXPECT_THAT(watcher.status, Optional(IsRefusal("match_moved")));
}

TEST_F(Leases, AHostCanClaimItsOwnLapsedMatchAgain) {
  Row& row = Open("", {"ann"});
  Bot& ann = Join("ann");
  Run(kTick);
  row.holder.clear();
  Run(kTick / 2);
  EXPECT_THAT(ann.status, Optional(IsRefusal("match_moved")));
  Bot& again = Join("ann");
  Run(kTick / 2);
  EXPECT_THAT(Story(again), ElementsAre("seated", "view 1"));
}

TEST_F(Leases, AVoidedMatchSendsItsBotsBackWithNoResult) {
  Row& row = Open("ticks: 1", {"ann"});
  Bot& ann = Join("ann");
  row.voided = true;
  Run(kTick);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
  EXPECT_THAT(ann.status, Optional(IsRefusal("match_voided")));
}

TEST_F(Leases, AMatchWithADamagedTickIsLeftToLapseAndTheOthersGoOn) {
  Row& damaged = Open();
  const Row& sound = Open();
  Run(kWaitToJoin + 2.5 * kTick);
  damaged.ticks.at(1).add_seats(0);
  const size_t stored = sound.ticks.size();
  Crash();
  const absl::Time crashed_at = scheduler_.Now();
  Run(kWaitToJoin + 4.5 * kTick);
  EXPECT_THAT(monitor_.warnings, ElementsAre(HasSubstr("cannot run season 1, match 1")));
  EXPECT_LT(damaged.renewed_at, crashed_at);
  EXPECT_THAT(sound.ticks, SizeIs(stored + 4));
}

// Given back while its lease ran, it would be loaded and renewed for ever, and never voided.
TEST_F(Leases, AMatchThatIsSlowToFailLoadingIsHeldUntilItsLastRenewalHasLapsed) {
  Row& damaged = Open();
  Run(kWaitToJoin + 2.5 * kTick);
  damaged.ticks.at(1).add_seats(0);
  registry_.takes = absl::Seconds(4);
  Crash();
  Run(registry_.takes + absl::Seconds(5));
  EXPECT_THAT(registry_.last_claim.held(), SizeIs(1));
  Run(absl::Seconds(3));
  EXPECT_THAT(registry_.last_claim.held(), IsEmpty());
}

class Leaving : public HostFixture {
 protected:
  void Leave() {
    host_->Leave([this] { left_ = true; });
  }

  bool left_ = false;
};

TEST_F(Leaving, HandsAMatchBackAfterItsCurrentTick) {
  const Row& row = Open("", {"ann"});
  Bot& ann = Join("ann");
  Leave();
  Run(kTick / 2);
  SendChain(ann, 0, "tu");
  EXPECT_FALSE(left_);

  Run(kTick / 2 + 3 * kMoment);
  EXPECT_TRUE(left_);
  EXPECT_EQ(row.holder, "");
  EXPECT_THAT(row.ticks.at(0).chains(), ElementsAre("tu"));
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
  EXPECT_THAT(ann.status, Optional(IsRefusal("match_moved")));
}

TEST_F(Leaving, TellsTheBotsOnlyOnceTheRegistryHasTheMatchBack) {
  const Row& row = Open("tick_ms: 60000", {"ann"});
  Bot& ann = Join("ann");
  registry_.takes = absl::Milliseconds(500);
  Leave();
  Run(registry_.takes - kMoment);
  EXPECT_TRUE(ann.open());

  Run(3 * kMoment);
  EXPECT_FALSE(ann.open());
  EXPECT_TRUE(left_);
  EXPECT_THAT(row.ticks, IsEmpty());
}

TEST_F(Leaving, DoesNotWaitOutARegistryThatIsAway) {
  Open("", {"ann"});
  Bot& ann = Join("ann");
  registry_.away = true;
  Leave();
  Run(kLeaveWithin + 3 * kMoment);
  EXPECT_TRUE(left_);
  EXPECT_THAT(ann.status, Optional(IsRefusal("match_moved")));
}

}  // namespace
}  // namespace darkforest::host
