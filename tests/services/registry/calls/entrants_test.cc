#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;

// Season 1 is finalised, and ranks ann, bob and cat. Dan is banned.
class FinalTest : public ClusterTest {
 protected:
  FinalTest() {
    first_.CreateSeason("mode: MODE_ARENA_ONLY");
    first_.Register({"dan", "ann", "bob", "cat"});
    EXPECT_THAT(CALL(first_, BanPlayer, "player: 'dan'"), IsOk());
    EXPECT_THAT(CALL(first_, EndSeason, ""), IsOk());
    EXPECT_THAT(CreateFinal(first_), IsRefusal("not_finalised"));
    EXPECT_THAT(CALL(first_, FinaliseSeason, ""), IsOk());
  }

  static absl::StatusOr<v1::CreateSeasonResponse> CreateFinal(
      TestReplica& replica, int top = 2, const std::string& mode = "MODE_ARENA_ONLY") {
    return CALL(replica, CreateSeason,
                absl::StrCat("request_id: 'final' from_season: 1 top: ", top,
                             " settings { name: 'Final' registration: REGISTRATION_OPEN mode: ",
                             mode, " start: ", kStart, " }"));
  }

  static uint32_t SeasonOf(TestReplica& replica, const std::string& name) {
    return CALL(replica, GetPlayer, "", name).value().season();
  }

  TestReplica& first_ = StartReplica();
  TestReplica& second_ = StartReplica();
};

TEST_F(FinalTest, ARetryAtAnyReplicaFindsTheSameFinal) {
  EXPECT_EQ(CreateFinal(first_)->season().id(), 2);
  const v1::Season again = CreateFinal(second_)->season();
  EXPECT_EQ(again.id(), 2);
  EXPECT_EQ(again.players(), 2);
}

TEST_F(FinalTest, ARefusalLeavesNoSeason) {
  EXPECT_THAT(CreateFinal(first_, 0), IsRefusal("invalid_top"));
  EXPECT_THAT(CreateFinal(first_, 4), IsRefusal("invalid_top", "the 3 that"));
  EXPECT_THAT(CreateFinal(first_, 2, "MODE_LAST_STANDING"), IsRefusal("registration_closed"));
  EXPECT_THAT(CALL(second_, ListSeasons, "")->seasons(), SizeIs(1));
}

TEST_F(FinalTest, ATokenMeansTheFinalUnlessASeasonIsNamed) {
  EXPECT_EQ(SeasonOf(second_, "ann"), 1);
  ASSERT_THAT(CreateFinal(first_), IsOk());
  EXPECT_EQ(SeasonOf(second_, "ann"), 2);
  EXPECT_EQ(SeasonOf(second_, "cat"), 1);
  EXPECT_EQ(CALL(second_, GetPlayer, "season: 1", "ann")->player().address(),
            second_.Show("ann").address());
  EXPECT_TRUE(
      CALL(second_, Register, "season: 1 name: 'ann' token: '" + TokenOf("ann") + "'")->repeat());

  ASSERT_THAT(CALL(first_, EndSeason, ""), IsOk());
  TestReplica& restarted = StartReplica();
  EXPECT_EQ(SeasonOf(restarted, "cat"), 1);
  EXPECT_EQ(SeasonOf(restarted, "bob"), 2);
}

TEST_F(FinalTest, NobodyElseJoinsWithoutAnInvite) {
  ASSERT_THAT(CreateFinal(first_), IsOk());
  EXPECT_THAT(CALL(first_, Register, "name: 'eve'"), IsRefusal("invalid_invite"));
  EXPECT_THAT(CALL(first_, UpdateSeason, "changes { registration: REGISTRATION_OPEN }"),
              IsRefusal("invalid_setting", "final"));
  ASSERT_THAT(CALL(first_, CreateInvites, "invites { code: 'AAAABBBBCCCCDDDD' }"), IsOk());
  EXPECT_EQ(CALL(first_, Register, "name: 'eve' invite: 'AAAABBBBCCCCDDDD'")->season(), 2);
}

class EntrantsTest : public ClusterTest {
 protected:
  EntrantsTest() { first_.CreateSeason(); }

  // Walks the list a player at a time.
  std::vector<bool> Connected() {
    std::vector<bool> connected;
    std::string token;
    do {
      const v1::ListPlayersResponse page =
          CALL(first_, ListPlayers, "page_size: 1 page_token: '" + token + "'").value();
      connected.push_back(page.players(0).connected());
      token = page.next_page_token();
    } while (!token.empty());
    return connected;
  }

  TestReplica& first_ = StartReplica();
};

TEST_F(EntrantsTest, ABotIsConnectedWhileItWaitsAtAnyReplicaOrHasCollectedItsSeat) {
  first_.Register({"ann", "bob", "cat"});
  const auto ann = StartReplica().AwaitSeat("ann");
  Pass(40, [&] { EXPECT_THAT(Connected(), ElementsAre(true, false, false)); });
  ann->left = true;
  Pass(20);
  EXPECT_THAT(Connected(), ElementsAre(false, false, false));

  // Ann left under a minute ago, so she is seated too.
  const auto bob = first_.AwaitSeat("bob");
  ASSERT_THAT(CALL(first_, ClaimMatches, "host_id: 'h' address: 'h:1'")->matches(), SizeIs(1));
  Pass(40);
  EXPECT_THAT(Connected(), ElementsAre(false, true, false));
}

TEST_F(EntrantsTest, ARevokedInviteFreesItsNameAndNoLateRetryBringsItBack) {
  const std::string first = "invites { code: 'AAAABBBBCCCCDDDD' name: 'Red' }";
  ASSERT_THAT(CALL(first_, CreateInvites, first), IsOk());
  ASSERT_THAT(CALL(first_, CreateInvites, "invites { code: 'AAAABBBBCCCCEEEE' name: 'Blue' }"),
              IsOk());
  const std::string token = CALL(first_, ListInvites, "page_size: 1")->next_page_token();
  EXPECT_EQ(CALL(first_, ListInvites, "page_token: '" + token + "'")->invites(0).id(), token);

  const std::string by_code = "invite: 'AAAA-BBBB-CCCC-DDDD' request_id: 'r'";
  EXPECT_EQ(CALL(first_, RevokeInvites, by_code)->revoked(), 1);
  EXPECT_THAT(CALL(first_, RevokeInvites, by_code), IsOk());
  EXPECT_THAT(CALL(first_, Register, "name: 'Blue'"), IsRefusal("name_taken"));
  EXPECT_EQ(CALL(first_, RevokeInvites, "invite: 'blue'")->revoked(), 1);
  EXPECT_THAT(CALL(first_, RevokeInvites, "invite: ''"), IsRefusal("unknown_invite"));

  TestReplica& restarted = StartReplica();
  ASSERT_THAT(CALL(restarted, CreateInvites, first), IsOk());
  EXPECT_THAT(CALL(restarted, ListInvites, "")->invites(), SizeIs(0));
  EXPECT_THAT(CALL(restarted, Register, "name: 'Red'"), IsOk());
}

}  // namespace
}  // namespace darkforest::registry
