#include "tests/services/registry/calls/ladder.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace darkforest::registry {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

TEST_F(LadderTest, ARoundOpensWithTheCheckThatMakesUpItsNumbers) {
  Open();
  EXPECT_THAT(front_.AwaitSeat("ann")->last, IsRefusal("submitted_only"));
  const v1::VersionId ann = Enter("ann", "a");
  EXPECT_THAT(WaitingFor(), HasSubstr("needs 2 players with a working submission"));
  Enter("bob", "b");
  EXPECT_THAT(SeatedVersions(), ElementsAre(1, 1));
  EXPECT_THAT(WaitingFor(), IsEmpty());

  EXPECT_THAT(Ask("r").hosts(), IsEmpty());
  const v1::ClaimedMatch match =
      CALL(front_, ClaimMatches, "host_id: 'h' address: 'h:1'")->matches(0);
  EXPECT_EQ(match.settings().order(), v1::ORDER_SHUFFLED);
  EXPECT_EQ(match.version_hashes(0), ann.hash());
  EXPECT_THAT(Ask("r", "wait_ms: 1000").hosts(), ElementsAre("h:1"));
}

TEST_F(LadderTest, WithNoRunnerRoundsWaitAndSayWhy) {
  Open();
  Enter("ann", "a");
  Enter("bob", "b");
  Pass(5);
  EXPECT_THAT(WaitingFor(), HasSubstr("no runner"));
  Score({1, 0});
  Pass(100);
  EXPECT_EQ(Matches(), 1);
  EXPECT_THAT(WaitingFor(), HasSubstr("no runner"));
  Ask("r");
  front_.Poll();
  EXPECT_EQ(Matches(), 2);
}

TEST_F(LadderTest, AVersionThatIsReplacedInMidMatchKeepsItsSeatAndBuildUntilTheEnd) {
  Open();
  const v1::VersionId old = Enter("ann", "a");
  Enter("bob", "b");
  const v1::VersionId next = Enter("ann", "a2");
  EXPECT_TRUE(HasBuild(old));
  Score({7, 0});
  EXPECT_FALSE(HasBuild(old));
  EXPECT_TRUE(HasBuild(next));
  EXPECT_THAT(SeatedVersions(), ElementsAre(2, 1));
  const v1::ListVersionsResponse list = CALL(StartReplica(), ListVersions, "", "ann").value();
  EXPECT_EQ(list.versions(0).mean_points(), 7);
  EXPECT_EQ(list.versions(1).matches(), 0);
  EXPECT_EQ(list.versions(1).state(), kPlaying);
}

TEST_F(LadderTest, AConnectedBotPlaysInPlaceOfItsAuthorsSubmission) {
  Open("bots: BOTS_EITHER");
  Enter("ann", "a");
  const auto ann = front_.AwaitSeat("ann");
  Enter("bob", "b");
  EXPECT_THAT(SeatedVersions(), ElementsAre(0, 1));
  // He comes too late for this round, and must not be handed his submission's seat.
  ASSERT_THAT(CALL(front_, ClaimMatches, "host_id: 'h' address: 'h:1'"), IsOk());
  EXPECT_THAT(front_.AwaitSeat("bob")->last->waiting().reason(), HasSubstr("still being played"));
  EXPECT_EQ(ann->match(), 1);
  Score({0, 0});
  EXPECT_THAT(SeatedVersions(), ElementsAre(0, 0));
}

TEST_F(LadderTest, ASubmissionPlaysAgainOnceItsAuthorsBotStopsWaiting) {
  Open("bots: BOTS_EITHER");
  Enter("ann", "a");
  Enter("bob", "b");
  const auto ann = front_.AwaitSeat("ann");
  const auto bob = front_.AwaitSeat("bob");
  // She leaves for good, and he calls again.
  const auto bob_again = front_.AwaitSeat("bob");
  ann->left = bob->left = true;
  PassWithRunner(3);
  Score({0, 0});
  EXPECT_THAT(SeatedVersions(), ElementsAre(1, 0));
}

TEST_F(LadderTest, NobodyIsShownTheLogOfAnotherBotThatHadTheirNumber) {
  Open();
  v1::VersionId before_restore = Enter("ann", "a");
  before_restore.set_hash(Enter("bob", "b").hash());
  ASSERT_THAT(
      CALL(back_, StoreBotLogs, absl::StrCat("logs { match: 1 id ", TextOf(before_restore), "}")),
      IsOk());
  EXPECT_THAT(CALL(front_, GetBotLog, "", "ann"), IsRefusal("no_log"));
}

TEST_F(LadderTest, BotsMayChangeInMidSeasonAndSurvivalSeasonsSeatOnlyTheActive) {
  front_.CreateSeason();
  front_.Register({"ann", "bob", "cat"});
  EXPECT_THAT(Submit("ann", "a"), IsRefusal("no_submissions"));
  const auto waiting = front_.AwaitSeat("cat");
  Update("bots: BOTS_SUBMITTED matches { min_players: 3 }");
  EXPECT_THAT(waiting->last, IsRefusal("submitted_only"));
  for (const char* name : {"ann", "bob", "cat"}) Enter(name, "a");
  ASSERT_THAT(CALL(front_, BanPlayer, "player: 'cat'"), IsOk());
  Update("matches { min_players: 2 }");
  Score({0, 0, 0});
  EXPECT_THAT(SeatedVersions(), ElementsAre(1, 1));
  Update("bots: BOTS_CONNECTED");
  Score({0, 0});
  PassWithRunner(3);
  EXPECT_EQ(Matches(), 2);
}

TEST_F(LadderTest, PerHourPacesRoundsButANewVersionsFirstTenRunAhead) {
  Open("matches { per_hour: 120 }");
  Enter("ann", "a");
  Enter("bob", "b");
  for (int match = 0; match < 10; ++match) Score({1, 0});
  EXPECT_THAT(WaitingFor(), HasSubstr("opens in 5m"));
  PassWithRunner(299);
  EXPECT_EQ(Matches(), 10);
  PassWithRunner(1);
  Score({1, 0});
  EXPECT_EQ(Matches(), 11);
  Enter("ann", "a2");
  EXPECT_THAT(SeatedVersions(), ElementsAre(2, 1));
}

TEST_F(LadderTest, NewVersionsGetNoMoreThanAnHourAhead) {
  Open("matches { per_hour: 2 }");
  Enter("ann", "a");
  Enter("bob", "b");
  for (int match = 0; match < 3; ++match) Score({1, 0});
  Enter("ann", "a2");
  EXPECT_EQ(Matches(), 3);
  Update("matches { per_hour: 100 }");
  EXPECT_EQ(Matches(), 4);
}

TEST_F(LadderTest, KeepReplaysLeavesNothingOfOldMatchesButTheirEvents) {
  Open("keep_replays_seconds: 100");
  const v1::VersionId ann = Enter("ann", "a");
  Enter("bob", "b");
  const auto store_log = [&](int match) {
    return CALL(back_, StoreBotLogs,
                absl::StrCat("logs { match: ", match, " id ", TextOf(ann), "}"));
  };
  ASSERT_THAT(store_log(1), IsOk());
  Score({1, 0});
  ASSERT_THAT(store_log(2), IsOk());
  ASSERT_THAT(CALL(front_, VoidMatch, "match: 2"), IsOk());
  Pass(50);
  Score({1, 0});
  EXPECT_EQ(CALL(front_, GetBotLog, "", "ann")->match(), 2);
  EXPECT_THAT(CALL(front_, GetBotLog, "match: 3", "ann"), IsRefusal("no_log"));
  Pass(50);
  EXPECT_THAT(CALL(front_, GetReplay, "match: 1"), IsOk());
  Pass(20);
  EXPECT_THAT(EventsOf(v1::Event::kReplaysPruned), SizeIs(1));
  EXPECT_FALSE(store_->ReadPart({1, 1}, MatchPart::kReplay, 0, 1).ok());
  EXPECT_THAT(CALL(front_, GetBotLog, "", "ann"), IsRefusal("no_log"));
  EXPECT_THAT(CALL(front_, GetReplay, "match: 3"), IsOk());
  Write([&] { EXPECT_THAT(store_->LockLeases({{1, 1}, {1, 2}, {1, 3}}).value(), SizeIs(1)); });
}

TEST_F(LadderTest, BotsLogsGoAfter20000MatchesAndReplaysStay) {
  Open();
  const v1::VersionId ann = Enter("ann", "a");
  Enter("bob", "b");
  Score({1, 0});
  for (const int match : {1, 20'000, 20'001}) {
    ASSERT_THAT(
        CALL(back_, StoreBotLogs, absl::StrCat("logs { match: ", match, " id ", TextOf(ann), "}")),
        IsOk());
    EXPECT_EQ(CALL(front_, GetBotLog, "match: 1", "ann").ok(), match <= 20'000);
  }
  EXPECT_THAT(CALL(front_, GetReplay, "match: 1"), IsOk());
}

TEST_F(LadderTest, AFreezeHidesVersionsFromAllButTheirAuthorsAndRunners) {
  Open(absl::StrCat("end: ", kStart + 1000, " freeze_seconds: 1000"));
  const v1::VersionId ann = Enter("ann", "a");
  Enter("bob", "b");
  Score({5, 0});
  EXPECT_TRUE(HasBuild(ann));
  EXPECT_EQ(CALL(front_, GetVersion, "", "ann")->version().mean_points(), 5);
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kPlaying));
  EXPECT_THAT(CALL(front_, ListVersions, "player: 'ann'", "bob")->versions(), IsEmpty());
}

}  // namespace
}  // namespace darkforest::registry
