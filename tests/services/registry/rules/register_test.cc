#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

constexpr char kCode[] = "AAAA-BBBB-CCCC-DDDD";
constexpr char kOtherCode[] = "EEEE-FFFF-GGGG-HHHH";

absl::Status MakeInvites(TestSeason& game, const std::string& request) {
  return CreateInvites(game.At(2), TextProto<v1::CreateInvitesRequest>(request));
}

absl::StatusOr<v1::RegisterResponse> JoinByCtfd(TestSeason& game, const std::string& name,
                                                const std::string& account) {
  v1::RegisterRequest request;
  request.set_name(name);
  return Register(game.At(2), request, TextProto<v1::CtfdAccount>(account));
}

TEST(Register, FirstDeadlineCountsFromTheStartOrFromNow) {
  CheckedSeason game;
  EXPECT_EQ(game.Join(5, "early")->player().deadline(), 1100);
  EXPECT_EQ(game.Join(1050, "late")->player().deadline(), 1150);
}

TEST(Register, ClosesAtTheStartOfLastStandingAndAtTheEndOfOtherModes) {
  CheckedSeason game(kLastStanding);
  EXPECT_THAT(game.Join(999, "alice"), IsOk());
  EXPECT_THAT(game.Join(1000, "bob"), IsRefusal("registration_closed"));
  CheckedSeason arena(kArenaOnly);
  EXPECT_THAT(arena.Join(4999, "alice"), IsOk());
  EXPECT_THAT(arena.Join(5000, "bob"), IsRefusal("registration_closed"));
}

TEST(Register, PaysTheRewardOnlyWhileTheTreasuryHoldsIt) {
  CheckedSeason game("treasury: 5 reward: 3");
  EXPECT_EQ(game.Join(2, "alice")->player().reward(), 3);
  EXPECT_EQ(game.Join(2, "bob")->player().reward(), 0);
  ASSERT_THAT(FundTreasury(game.At(3), TextProto<v1::FundTreasuryRequest>("amount: 1")), IsOk());
  EXPECT_EQ(game.Join(3, "carol")->player().reward(), 3);
  EXPECT_EQ(game.season().facts().treasury(), 0);
}

TEST(Register, ARetryFindsTheSamePlayerEvenAfterRegistrationCloses) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob"});
  const auto again = game.Join(1001, "alice");
  ASSERT_THAT(again, IsOk());
  EXPECT_TRUE(again->repeat());
  EXPECT_EQ(again->player().number(), 1);
  EXPECT_EQ(game.season().roster().size(), 2);
}

TEST(Register, ASecondEntryIsRefusedEvenForAPlayerWhoIsOut) {
  CheckedSeason game;
  game.Enter({"alice"});
  v1::RegisterRequest request;
  request.set_name("alice again");
  request.set_token(TestSeason::TokenOf("alice"));
  EXPECT_THAT(Register(game.At(3), request), IsRefusal("already_registered"));
  EXPECT_FALSE(game.Show(1100, "alice").active());
  EXPECT_THAT(Register(game.At(1100), request), IsRefusal("already_registered"));
  EXPECT_FALSE(game.Join(1100, "alice")->player().active());
  EXPECT_EQ(game.season().roster().size(), 1);
}

TEST(Register, NamesAreCleanAndUniqueInAnyCase) {
  CheckedSeason game;
  EXPECT_EQ(game.Join(2, "  三体 Alice ")->player().name(), "三体 Alice");
  EXPECT_THAT(game.Join(2, "三体 ALICE"), IsRefusal("name_taken"));
  EXPECT_THAT(game.Join(2, "a\nb"), IsRefusal("invalid_name"));
  EXPECT_THAT(game.Join(2, ""), IsRefusal("invalid_name"));
}

TEST(Register, DrawsATokenIfNoneIsBrought) {
  CheckedSeason game;
  const auto joined = Register(game.At(2), TextProto<v1::RegisterRequest>("name: 'alice'"));
  EXPECT_EQ(FindToken(game.season(), *HashToken(joined->token())).player, 1_p);
  EXPECT_THAT(Register(game.At(2), TextProto<v1::RegisterRequest>("name: 'bob' token: 'abc'")),
              IsRefusal("invalid_token"));
}

TEST(Invites, AreNeededAndWorkOnce) {
  CheckedSeason game("registration: REGISTRATION_INVITE");
  const std::string invites = absl::StrCat("invites { code: '", kCode, "' }");
  ASSERT_THAT(MakeInvites(game, invites), IsOk());
  EXPECT_THAT(game.Join(2, "alice"), IsRefusal("invalid_invite"));
  EXPECT_THAT(game.Join(2, "alice", kOtherCode), IsRefusal("invalid_invite"));
  EXPECT_THAT(game.Join(2, "", kCode), IsRefusal("invalid_name"));
  EXPECT_THAT(game.Join(2, "alice", "aaaabbbb ccccdddd"), IsOk());
  EXPECT_TRUE(game.Join(2, "alice", kCode)->repeat());
  ASSERT_THAT(MakeInvites(game, invites), IsOk());
  EXPECT_THAT(game.Join(2, "bob", kCode), IsRefusal("already_registered"));
}

TEST(Invites, FixAndReserveAName) {
  CheckedSeason game("registration: REGISTRATION_INVITE");
  ASSERT_THAT(MakeInvites(game, absl::StrCat("invites { code: '", kCode, "' name: 'Red Coast' }",
                                             "invites { code: '", kOtherCode, "' }")),
              IsOk());
  EXPECT_THAT(game.Join(2, "red coast", kOtherCode), IsRefusal("name_taken", "reserved"));
  EXPECT_EQ(game.Join(2, "anything", kCode)->player().name(), "Red Coast");
  EXPECT_TRUE(game.Join(2, "anything", kCode)->repeat());
}

TEST(Invites, ANameInvitedAgainLosesItsEarlierCode) {
  CheckedSeason game("registration: REGISTRATION_INVITE");
  // The last is a late duplicate of the first.
  for (const auto& code : {kCode, kOtherCode, kCode}) {
    ASSERT_THAT(MakeInvites(game, absl::StrCat("invites { code: '", code, "' name: 'Ash' }")),
                IsOk());
  }
  EXPECT_THAT(game.Join(2, "impostor", kCode), IsRefusal("invalid_invite"));
  EXPECT_TRUE(game.season().reserved_names().FindLike("Ash"));
  EXPECT_EQ(game.Join(2, "", kOtherCode)->player().name(), "Ash");
}

TEST(Invites, AreAddedAllOrNone) {
  CheckedSeason game;
  EXPECT_THAT(MakeInvites(game, absl::StrCat("invites { code: '", kCode, "' name: 'Twin' }",
                                             "invites { code: '", kOtherCode, "' name: 'twin' }")),
              IsRefusal("name_taken", "\"twin\" is given twice"));
  EXPECT_THAT(game.Join(2, "alice", kCode), IsRefusal("invalid_invite"));
}

TEST(Ctfd, AdmitsEachUserOrTeamOnce) {
  CheckedSeason game("registration: REGISTRATION_CTFD ctfd_url: 'https://ctf.example'");
  EXPECT_THAT(game.Join(2, "stranger"), IsRefusal("invalid_ctfd_token"));
  EXPECT_EQ(JoinByCtfd(game, "red", "user_id: 1 team_id: 7")->player().ctfd().team_id(), 7);
  EXPECT_THAT(JoinByCtfd(game, "red", "user_id: 2 team_id: 7"), IsRefusal("already_registered"));
  EXPECT_THAT(JoinByCtfd(game, "blue", "user_id: 1 team_id: 8"), IsRefusal("already_registered"));
  EXPECT_THAT(JoinByCtfd(game, "solo", "user_id: 3"), IsOk());
  EXPECT_THAT(JoinByCtfd(game, "other solo", "user_id: 4"), IsOk());
}

TEST(Ctfd, NamesAreMadeToFit) {
  CheckedSeason game("registration: REGISTRATION_CTFD ctfd_url: 'https://ctf.example'");
  const std::string long_name(128, 'x');
  EXPECT_EQ(JoinByCtfd(game, long_name, "user_id: 1")->player().name(), std::string(64, 'x'));
  EXPECT_EQ(JoinByCtfd(game, long_name, "user_id: 2")->player().name(),
            std::string(16, 'x') + " #2");
  EXPECT_EQ(JoinByCtfd(game, " ", "user_id: 3")->player().name(), "#3");
}

}  // namespace
}  // namespace darkforest::registry
