#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/tools/audit/history.h"

namespace darkforest::audit {
namespace {

class Forgery : public testing::Test {
 protected:
  // The audit must name `event`, and say `words` of it.
  void ExpectCaught(const v1::Event& event, const std::string& words) {
    EXPECT_THAT(
        Audit(history_.Export()),
        testing::AllOf(IsRefusal("wrong_event", absl::StrCat("event ", event.number(), " ")),
                       IsRefusal("wrong_event", words)));
  }

  // Changes the match's replay, and the hash by which the log vouches for it.
  void ForgeReplay(absl::FunctionRef<void(v1::ReplayHeader&)> forge) {
    Replay replay = DecodeReplay(history_.replays[1]).value();
    forge(replay.header);
    history_.replays[1] = EncodeReplay(replay);
    scored_.mutable_match_scored()->set_replay_hash(AsString(Sha256({history_.replays[1]})));
  }

  History history_ = HonestHistory();
  v1::Event& check_in_ = history_.First(v1::Event::kCheckedIn);
  v1::Event& scored_ = history_.First(v1::Event::kMatchScored);
};

TEST_F(Forgery, AnHonestHistoryPasses) {
  const auto report = Audit(history_.Export());
  ASSERT_THAT(report, IsOk());
  EXPECT_EQ(report->season().winner(), "alice");
  EXPECT_EQ(report->check_ins(), 3);
  EXPECT_EQ(report->matches_rerun(), 1);
  EXPECT_TRUE(report->standings_compared());
  EXPECT_EQ(report->leaders(1).player().name(), "bob");
  EXPECT_TRUE(report->unproved().empty());
}

TEST_F(Forgery, AChangedRoll) {
  v1::CheckedIn& roll = *check_in_.mutable_checked_in();
  roll.set_outcome(roll.outcome() + 1);
  roll.set_shift_seconds(roll.shift_seconds() + 5);
  roll.set_deadline(roll.deadline() + 5);
  ExpectCaught(check_in_, "outcome: 4 -> 5");
}

TEST_F(Forgery, ASwappedSecretThatRollsTheSameOutcome) {
  v1::CheckedIn& roll = *check_in_.mutable_checked_in();
  const Address address =
      *ParseAddress(history_.First(v1::Event::kRegistered).registered().address());
  const v1::CheckInSettings& settings = history_.events[0].season_created().settings().check_in();
  for (uint64_t attempt = 0;; ++attempt) {
    const Bytes32 secret = SeedFromNumber(attempt);
    roll.set_secret(AsString(secret));
    if (VerifyRoll(roll, AsView(Commitment(Secret(secret))), address, settings).ok()) break;
  }
  ExpectCaught(check_in_, "committed");
}

TEST_F(Forgery, AMovedDeadline) {
  check_in_.mutable_checked_in()->set_deadline(1221);
  ExpectCaught(check_in_, "deadline: 1220 -> 1221");
}

TEST_F(Forgery, AMovedFirstDeadline) {
  v1::Event& registered = history_.First(v1::Event::kRegistered);
  registered.mutable_registered()->set_deadline(1101);
  ExpectCaught(registered, "deadline");
}

TEST_F(Forgery, ALapseBeforeItsDeadline) {
  v1::Event& lapse = history_.First(v1::Event::kDisqualified);
  lapse.set_time(1099);
  ExpectCaught(lapse, "nothing in the log");
}

TEST_F(Forgery, ALapseLeftOut) {
  const v1::Event lapse = history_.First(v1::Event::kDisqualified);
  history_.Remove(lapse.number());
  ExpectCaught(lapse, "this comes first: carol");
}

TEST_F(Forgery, AChangedAward) {
  ASSERT_FALSE(scored_.match_scored().awards().empty());
  scored_.mutable_match_scored()->mutable_awards(0)->set_points(99);
  ExpectCaught(scored_, "points");
}

TEST_F(Forgery, AScoreChangedInTheAwardTheResultAndTheReplayAlike) {
  v1::MatchScored& scored = *scored_.mutable_match_scored();
  scored.mutable_awards(0)->set_points(99);
  scored.mutable_result()->mutable_seats(scored.awards(0).player() - 1)->set_score(99);
  ExpectCaught(scored_, "its replay differs");
  ForgeReplay([&](v1::ReplayHeader& header) { *header.mutable_result() = scored.result(); });
  ExpectCaught(scored_, "wrong_result");
}

TEST_F(Forgery, MissedTicksThatTheReplayDoesNotShow) {
  ASSERT_THAT(scored_.match_scored().missed_ticks(), testing::ElementsAre(0, 0, 0));
  scored_.mutable_match_scored()->set_missed_ticks(1, 7);
  ExpectCaught(scored_, "missed ticks differ");
  scored_.mutable_match_scored()->add_missed_ticks(0);
  ExpectCaught(scored_, "missed ticks for 4");
}

TEST_F(Forgery, ASeedThatDoesNotFitItsHash) {
  scored_.mutable_match_scored()->set_seed(AsString(SeedFromNumber(5)));
  ExpectCaught(scored_, "seed does not fit");
}

TEST_F(Forgery, AMatchPlayedUnderOtherSettings) {
  ForgeReplay([](v1::ReplayHeader& header) { header.mutable_settings()->set_tick_ms(10); });
  ExpectCaught(scored_, "tick_ms");
}

TEST_F(Forgery, ASwappedOrWithheldReplay) {
  history_.replays[1] += "x";
  ExpectCaught(scored_, "does not fit the hash");
  history_.replays.clear();
  ExpectCaught(scored_, "not pruned");
}

TEST_F(Forgery, AnActivePlayerRemovedFromAMatch) {
  registry::TestSeason game(kShortMatches);
  game.Enter({"alice", "bob"});
  const std::string replay = PlayRealMatch(game, 1000, {1_p, 2_p}, /*removed=*/{SeatNumber(1)});
  history_ = History(game, {{1, replay}});
  ExpectCaught(game.last(), "bob was removed");
}

TEST_F(Forgery, AWrongWinner) {
  v1::Event& end = history_.First(v1::Event::kSeasonEnded);
  end.mutable_season_ended()->set_winner(2);
  end.mutable_season_ended()->set_name("bob");
  ExpectCaught(end, "winner: 1 -> 2");
}

TEST_F(Forgery, StandingsThatTheEventsDoNotGive) {
  history_.standings[0].mutable_standings()->SwapElements(1, 2);
  EXPECT_THAT(Audit(history_.Export()), IsRefusal("wrong_standings"));
}

TEST_F(Forgery, StandingsThatEndEarlyButNotOnesWithAnOlderReleasesTokens) {
  registry::TestSeason game;
  for (int i = 0; i < 1001; ++i) game.Enter({absl::StrCat("p", i)});
  ASSERT_THAT(registry::EndSeason(game.At(1001)), IsOk());
  history_ = History(game, {});
  for (const char* page : {"page_size: 1000", "page_token: '1000'"}) {
    history_.standings.push_back(
        ListStandings(game.season(), TextProto<v1::ListStandingsRequest>(page), {}).value());
  }
  EXPECT_THAT(Audit(history_.Export()), IsOk());
  history_.standings[0].set_next_page_token("1000");
  EXPECT_THAT(Audit(history_.Export()), IsOk());
  history_.standings[0].clear_next_page_token();
  history_.standings.pop_back();
  EXPECT_THAT(Audit(history_.Export()), IsRefusal("wrong_standings"));
}

TEST_F(Forgery, ARollWithAnotherValueThanTheSequencers) {
  registry::TestSeason game("check_in { sequencer: true }");
  game.Enter({"alice"});
  ASSERT_THAT(game.Send(1001, "alice", game.Loaded("alice", 1)), IsOk());
  ASSERT_THAT(game.Speak(1002), IsOk());
  history_ = History(game, {});
  v1::Event& rolled = history_.First(v1::Event::kCheckedIn);
  rolled.mutable_checked_in()->set_sequencer_value(AsString(Bytes32{}));
  ExpectCaught(rolled, "sequencer_value");
}

TEST(Unproved, OutagesRestoresVoidedMatchesAndPrunedReplaysAreListed) {
  registry::TestSeason game;
  game.Enter({"alice"});
  game.Play(1000, {1_p}, {3});
  ASSERT_THAT(PruneReplays(game.At(1001), TextProto<v1::PruneReplaysRequest>("before: 1001")),
              IsOk());
  ASSERT_THAT(game.Extend(1002, 5), IsOk());
  ASSERT_THAT(OpenRound(game.At(1003), {{1_p}}), IsOk());
  game.At(1004).RecordRestore(/*rewound=*/false);
  game.At(1004).Settle();
  const auto report = Audit(History(game, {}).Export());
  ASSERT_THAT(report, IsOk());
  const auto is = [](auto kind) { return testing::Property(&v1::Event::kind_case, kind); };
  EXPECT_THAT(report->unproved(),
              testing::ElementsAre(is(v1::Event::kReplaysPruned), is(v1::Event::kOutage),
                                   is(v1::Event::kRestored), is(v1::Event::kMatchVoided)));
  EXPECT_EQ(report->matches_pruned(), 1);
}

}  // namespace
}  // namespace darkforest::audit
