#include <string>
#include <vector>

#include "tests/services/match/host/host_fixture.h"

namespace darkforest::host {
namespace {

using Pacing = HostFixture;

// The times from each of a bot's views to the next.
std::vector<absl::Duration> Gaps(const Bot& bot) {
  std::vector<absl::Duration> gaps;
  for (size_t i = 2; i < bot.heard.size(); ++i) {
    if (bot.heard[i].has_view()) gaps.push_back(bot.heard_at[i] - bot.heard_at[i - 1]);
  }
  return gaps;
}

TEST_F(Pacing, TheFirstTickWaitsOnlyUntilEveryoneHasJoined) {
  Open();
  Bot& ann = Join("ann");
  Run(kWaitToJoin / 2);
  EXPECT_THAT(Story(ann), ElementsAre("seated"));
  Join("bob");
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
}

TEST_F(Pacing, TheFirstTickDoesNotWaitLongForSomeoneAbsent) {
  Open();
  Bot& ann = Join("ann");
  Run(kWaitToJoin);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
}

constexpr char kJoinAndSetUp[] = "match: 1 wait_for_ready: true";

TEST_F(Pacing, TheFirstTickWaitsForABotToSetUpAndThenHasItsWholeWindow) {
  Open();
  Bot& ann = Join("ann");
  Bot& bob = Join("bob", kJoinAndSetUp);
  Run(kWaitToSetUp - 2 * kMoment);
  EXPECT_THAT(Story(ann), ElementsAre("seated"));
  bob.Say(TextProto<v1::PlayRequest>("ready {}"));
  Run(kMoment / 2);
  ASSERT_THAT(Story(bob), ElementsAre("seated", "view 0"));
  EXPECT_EQ(absl::Milliseconds(bob.heard.back().view().answer_within_ms()), kTick);
}

TEST_F(Pacing, JoiningAgainDoesNotStretchTheTimeToSetUp) {
  Open();
  Bot& ann = Join("ann");
  Join("bob", kJoinAndSetUp);
  Run(kWaitToSetUp / 2);
  Join("bob", kJoinAndSetUp);
  Run(kWaitToSetUp / 2);
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
}

TEST_F(Pacing, ALateReadyIsTakenOnceAndASecondIsRefused) {
  Open("", {"ann"});
  Bot& ann = Join("ann", kJoinAndSetUp);
  Run(kWaitToSetUp);
  for (int i = 0; i < 2; ++i) ann.Say(TextProto<v1::PlayRequest>("ready {}"));
  Run(kMoment);
  ASSERT_THAT(Story(ann), ElementsAre("seated", "view 0", "refused"));
  EXPECT_THAT(ann.heard.back().refused().reason(), HasSubstr("only once"));
}

TEST_F(Pacing, ATakeoverDoesNotWaitForABotToSetUp) {
  Open("", {"ann"});
  Join("ann");
  Run(1.5 * kTick);
  Crash();
  EXPECT_THAT(Story(Join("ann", kJoinAndSetUp)), ElementsAre("seated", "view 1"));
}

TEST_F(Pacing, TheTimeThatStoringTakesIsNotTakenFromTheWindow) {
  Open("ticks: 4", {"ann"});
  Bot& ann = Join("ann");
  registry_.takes = absl::Milliseconds(300);
  Run(10 * kTick);
  EXPECT_THAT(Gaps(ann), testing::AllOf(SizeIs(3), Each(kTick + registry_.takes)));
}

TEST_F(Pacing, TheWindowIsCountedFromWhenTheViewsHaveGone) {
  const Row& row = Open("", {"ann"});
  Bot& ann = Dial("ann");
  ann.on_heard = [&](const v1::PlayResponse& message) {
    if (message.has_view() && row.ticks.empty()) scheduler_.Freeze(0.9 * kTick);
  };
  Run(3 * kTick);
  EXPECT_EQ(Gaps(ann).at(0), 1.9 * kTick);
}

TEST_F(Pacing, AfterAFreezeTheOpenTickGetsItsWindowAgainAndNoneIsCutShort) {
  const Row& row = Open("ticks: 4", {"ann"});
  Bot& ann = Join("ann");
  scheduler_.Freeze(absl::Seconds(3));
  Run(0.99 * kTick);
  SendChain(ann, 0, "tu");
  Run(5 * kTick);
  EXPECT_THAT(row.ticks.at(0).chains(), ElementsAre("tu"));
  EXPECT_THAT(Gaps(ann), ElementsAre(testing::Ge(4 * kTick), kTick, kTick));
}

TEST_F(Pacing, AHostThatIsAlwaysBehindStillGetsOn) {
  const Row& row = Open("", {"ann"});
  Join("ann");
  for (int stall = 0; stall < 3; ++stall) {
    scheduler_.Freeze(2 * kTick);
    Run(kMoment);
  }
  EXPECT_THAT(row.ticks, SizeIs(1));
}

std::vector<std::string> Names(int count) {
  std::vector<std::string> names(count);
  for (int i = 0; i < count; ++i) names[i] = std::to_string(i);
  return names;
}

TEST_F(Pacing, MatchesFillSlotsWithOneCallEach) {
  for (int match = 0; match < 25; ++match) Open("", Names(kSeatsPerSlot / 10));
  Run(kWaitToJoin + 3 * kTick);
  registry_.store_calls.clear();
  Run(kTick);

  const auto writes = [](int count) {
    return testing::Property(&v1::StoreTicksRequest::writes_size, count);
  };
  EXPECT_THAT(registry_.store_calls,
              testing::UnorderedElementsAre(writes(10), writes(10), writes(5)));
}

TEST_F(Pacing, SendingOneSlotsViewsDoesNotKeepAnotherFromClosing) {
  constexpr absl::Duration kPerMatch = absl::Milliseconds(10);
  Open("tick_ms: 33", {"ann"});
  Bot& ann = Join("ann");
  for (int match = 2; match <= 11; ++match) {
    Open("", Names(kSeatsPerSlot / 10));
    Dial("0", absl::StrCat("match: ", match)).on_heard = [&](const v1::PlayResponse& message) {
      if (message.has_view()) scheduler_.Freeze(kPerMatch);
    };
  }
  Run(kWaitToJoin + 3 * kTick);
  EXPECT_THAT(monitor_.latest_close,
              testing::AllOf(testing::Gt(absl::ZeroDuration()), testing::Le(kPerMatch)));
  EXPECT_THAT(Gaps(ann), Each(testing::Ge(absl::Milliseconds(33))));
}

TEST_F(Pacing, AMatchThatStartsLaterSharesASlot) {
  Open();
  Run(kWaitToJoin + kTick / 3);
  Open();
  Run(kWaitToJoin + 3 * kTick);
  registry_.store_calls.clear();
  Run(kTick);
  ASSERT_THAT(registry_.store_calls, SizeIs(1));
  EXPECT_EQ(registry_.store_calls[0].writes_size(), 2);
}

TEST_F(Pacing, AMatchDoesNotWaitOutALongTickToShareASlot) {
  Open("tick_ms: 60000");
  Run(kWaitToJoin + kTick);
  Open("tick_ms: 60000", {"cat"});
  Run(kTick);
  EXPECT_THAT(Story(Join("cat", "match: 2")), ElementsAre("seated", "view 0"));
}

TEST_F(Pacing, AReplayThatIsSlowToCompressHoldsUpNoOtherMatch) {
  for (int match = 0; match < 3; ++match) Open("ticks: 3");
  const Row& longer = Open();
  scheduler_.aside_takes = absl::Minutes(1);
  Run(kWaitToJoin + 10 * kTick);
  EXPECT_THAT(registry_.rows.front().ticks, SizeIs(2));
  EXPECT_THAT(longer.ticks, SizeIs(testing::Ge(8)));
}

TEST_F(Pacing, ALockstepTickClosesWhenAllHaveAnsweredOrItsWindowEnds) {
  const Row& row = Open("lockstep: true");
  Bot& ann = Join("ann");
  AlwaysAnswer(ann, "tu");
  Bot& bob = Join("bob");
  EXPECT_THAT(row.ticks, IsEmpty());
  SendChain(bob, 0, "tu");
  Run(absl::ZeroDuration());
  EXPECT_THAT(row.ticks, SizeIs(1));
  Run(kTick);
  EXPECT_THAT(row.ticks, SizeIs(2));
}

TEST_F(Pacing, ALockstepTickWaitsForHouseBotsButNotForTheRemoved) {
  Row& row = Open("lockstep: true ticks: 5", {"ann", "bob"}, {"wanderer"});
  Change(row).add_removed_seats(1);
  scheduler_.aside_takes = absl::Milliseconds(5);
  AlwaysAnswer(Dial("ann"), "tu");
  Run(0.1 * kTick);
  ASSERT_THAT(row.ticks, SizeIs(5));
  for (const v1::StoredTick& tick : row.ticks) {
    EXPECT_THAT(tick.seats(), testing::UnorderedElementsAre(0, 2));
  }
}

TEST_F(Pacing, HouseBotsMoveAfterThePlayersAndMissTicksRatherThanDelayThem) {
  const Row& row = Open("ticks: 9", {"ann"}, {"wanderer"});
  Bot& ann = Dial("ann");
  AlwaysAnswer(ann, "tu");
  Run(kMoment);
  scheduler_.aside_takes = 2.5 * kTick;
  Run(1.5 * kTick);
  scheduler_.aside_takes = absl::ZeroDuration();
  Run(9 * kTick);
  EXPECT_THAT(Gaps(ann), Each(kTick));
  EXPECT_THAT(row.ticks.at(0).seats(), ElementsAre(0, 1));
  EXPECT_THAT(row.ticks.at(1).seats(), ElementsAre(0));
  EXPECT_THAT(row.ticks.at(3).seats(), ElementsAre(0, 1));
}

}  // namespace
}  // namespace darkforest::host
