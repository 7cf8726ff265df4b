#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

using testing::ElementsAre;

TEST(Settings, FirstDeadlinesFollowTheStartAndIntervalUntilTheStart) {
  CheckedSeason game;
  game.Enter({"alice"});
  EXPECT_THAT(game.Update(500, "start: 499"), IsRefusal("invalid_setting", "has passed"));
  EXPECT_THAT(game.Update(500, "start: 600 check_in { interval_seconds: 30 }"), IsOk());
  EXPECT_EQ(game.Show(500, "alice").deadline(), 630);
  EXPECT_THAT(game.Update(600, "start: 700"), IsRefusal("invalid_setting", "start is fixed"));
  EXPECT_THAT(game.Update(600, "check_in { interval_seconds: 31 }"),
              IsRefusal("invalid_setting", "interval is fixed"));
}

TEST(Settings, ThatMakeNoSenseOrAreFixedAreRefused) {
  CheckedSeason game;
  for (const char* change :
       {"check_in { outcome_range: 0 }", "check_in { precision: 0 }", "treasury: 5",
        "check_in { outcome_unit_seconds: 9000000000000000000 }", "mode: MODE_ARENA_ONLY"}) {
    EXPECT_THAT(game.Update(2, change), IsRefusal("invalid_setting")) << change;
  }
  EXPECT_EQ(game.log().size(), 1);
}

TEST(Settings, OnlyWhatChangesIsLogged) {
  CheckedSeason game;
  v1::UpdateSeasonRequest request;
  *request.mutable_changes() = game.season().settings();
  EXPECT_THAT(UpdateSeason(game.At(1001), request), IsOk());
  EXPECT_FALSE(game.last().settings_changed().has_changes());
  request.mutable_changes()->mutable_matches()->mutable_items()->mutable_awp()->set_count(0);
  EXPECT_THAT(UpdateSeason(game.At(1001), request), IsOk());
  EXPECT_EQ(
      game.last().settings_changed().changes().SerializeAsString(),
      TextProto<v1::SeasonSettings>("matches { items { awp { count: 0 } } }").SerializeAsString());
}

TEST(Settings, AChangeInMidSeasonGovernsTheNextCheckIn) {
  CheckedSeason game;
  game.Enter({"alice"});
  ASSERT_THAT(game.Update(1001, "check_in { grace_seconds: 50 outcome_unit_seconds: 1 }"), IsOk());
  const v1::CheckedIn check_in = game.Rolls(1050, "alice", 7);
  EXPECT_EQ(check_in.early_streak(), 0);
  EXPECT_EQ(check_in.deadline(), 1207);
}

TEST(Requests, ARetryTakesEffectOnce) {
  CheckedSeason game;
  game.Enter({"alice"});
  const auto fund = TextProto<v1::FundTreasuryRequest>("amount: 5 request_id: 'a'");
  const auto extend = TextProto<v1::GrantOutageRequest>("length_seconds: 5 request_id: 'b'");
  const auto update = TextProto<v1::UpdateSeasonRequest>("changes { reward: 2 } request_id: 'c'");
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(FundTreasury(game.At(1001), fund), IsOk());
    EXPECT_THAT(GrantOutage(game.At(1001), extend), IsOk());
    EXPECT_THAT(UpdateSeason(game.At(1001), update), IsOk());
    EXPECT_THAT(game.Update(1001, "reward: 3"), IsOk());
  }
  EXPECT_EQ(game.season().settings().reward(), 3);
  EXPECT_EQ(game.Show(1001, "alice").deadline(), 1105);
  EXPECT_EQ(game.season().facts().treasury(), 5);
}

TEST(Requests, ALateDuplicateUndoesNothingEvenIfItsOriginalChangedNothing) {
  CheckedSeason game("reward: 2");
  game.Enter({"alice", "bob"});
  const auto send_all = [&game](int64_t now) {
    const auto resume = TextProto<v1::HoldRoundsRequest>("paused: false request_id: 'a'");
    const auto update = TextProto<v1::UpdateSeasonRequest>("changes { reward: 2 } request_id: 'b'");
    const auto prune = TextProto<v1::PruneReplaysRequest>("before: 9999 request_id: 'c'");
    EXPECT_THAT(HoldRounds(game.At(now), resume), IsOk());
    EXPECT_THAT(UpdateSeason(game.At(now), update), IsOk());
    EXPECT_THAT(PruneReplays(game.At(now), prune).value(), ElementsAre());
  };
  send_all(1001);
  game.Play(1002, {1_p, 2_p}, {1, 0});
  ASSERT_THAT(HoldRounds(game.At(1003), TextProto<v1::HoldRoundsRequest>("paused: true")), IsOk());
  ASSERT_THAT(game.Update(1003, "reward: 3"), IsOk());
  const size_t events = game.log().size();
  send_all(1004);
  EXPECT_EQ(game.log().size(), events);
}

TEST(Ban, PutsAPlayerOutAndOffThePointsTable) {
  CheckedSeason game;
  game.Enter({"alice", "bob", "carol"});
  game.Play(1001, {1_p, 2_p, 3_p}, {9, 5, 1});
  game.Rolls(1002, "bob", 0);
  EXPECT_THAT(game.Ban(1003, "alice"), IsOk());
  EXPECT_THAT(game.Ban(1003, "bob"), IsOk());
  EXPECT_THAT(game.Ban(1004, "bob"), IsOk());
  EXPECT_EQ(game.Show(1004, "alice").out_cause(), v1::OUT_CAUSE_BANNED);
  EXPECT_EQ(game.Show(1004, "bob").out_cause(), v1::OUT_CAUSE_ROLL);
  EXPECT_THAT(game.Standings(1004, "ranking: RANKING_POINTS"), ElementsAre("1 carol"));
}

TEST(Ban, CanEndASeasonAndUnderRules1IsRefusedAfterIt) {
  CheckedSeason game(kLastStanding, /*rules_version=*/1);
  game.Enter({"alice", "bob"});
  EXPECT_THAT(game.Ban(3, "alice"), IsOk());
  EXPECT_FALSE(game.season().ended());
  EXPECT_THAT(game.Ban(1000, "bob"), IsRefusal("ended"));
  EXPECT_EQ(game.season().facts().winner(), 2);
}

TEST(Tokens, AResetStopsTheOldOneForGoodInAMatchToo) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  ASSERT_THAT(OpenRound(game.At(1000), {{1_p, 2_p}}), IsOk());
  const uint64_t revision = game.season().facts().access_revision();
  const auto reset = [&game](const std::string& token_of) {
    v1::ResetTokenRequest request;
    request.set_player("alice");
    request.set_token(TestSeason::TokenOf(token_of));
    return ResetToken(game.At(1001), request);
  };
  EXPECT_THAT(reset("new"), IsOk());
  EXPECT_THAT(reset("new"), IsOk());
  EXPECT_THAT(reset("alice"), IsRefusal("token_in_use"));
  EXPECT_THAT(reset("bob"), IsRefusal("token_in_use"));
  EXPECT_EQ(FindToken(game.season(), *HashToken(TestSeason::TokenOf("alice"))).player, 0_p);
  const v1::MatchAccess access = AccessTo(game.season(), game.season().running().at(1));
  EXPECT_GT(access.revision(), revision);
  EXPECT_EQ(access.seat_token_hashes(0), AsString(*HashToken(TestSeason::TokenOf("new"))));
}

TEST(Tokens, AreIssuedAndRevokedByLabel) {
  CheckedSeason game;
  auto issue = TextProto<v1::IssueTokenRequest>("label: 'screen' role: ROLE_ADMIN");
  issue.set_token(TestSeason::TokenOf("screen"));
  const Bytes32 hash = *HashToken(issue.token());
  EXPECT_THAT(IssueToken(game.At(2), issue), IsRefusal("invalid_role"));
  issue.set_role(v1::ROLE_SPECTATOR);
  EXPECT_THAT(IssueToken(game.At(2), issue), IsOk());
  EXPECT_THAT(IssueToken(game.At(2), issue), IsOk());
  EXPECT_EQ(FindToken(game.season(), hash).role, v1::ROLE_SPECTATOR);

  auto revoke = TextProto<v1::RevokeTokenRequest>("label: 'screen' request_id: 'r'");
  EXPECT_THAT(RevokeToken(game.At(3), revoke), IsOk());
  EXPECT_THAT(RevokeToken(game.At(3), revoke), IsOk());
  revoke.clear_request_id();
  EXPECT_THAT(RevokeToken(game.At(3), revoke), IsRefusal("unknown_label"));
  EXPECT_THAT(IssueToken(game.At(4), issue), IsRefusal("token_in_use"));
  EXPECT_EQ(FindToken(game.season(), hash).role, v1::ROLE_UNSPECIFIED);
}

}  // namespace
}  // namespace darkforest::registry
