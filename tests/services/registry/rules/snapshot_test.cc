#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

TEST(Snapshot, CarriesWhatIsNotPublic) {
  CheckedSeason game(kSequenced);
  game.Enter({"alice", "bob"});
  ASSERT_THAT(CreateInvites(game.At(2), TextProto<v1::CreateInvitesRequest>(
                                            "invites { code: 'AAAABBBBCCCCDDDD' name: 'carol' }")),
              IsOk());
  ASSERT_THAT(OpenRound(game.At(1000), {{2}}), IsOk());
  ASSERT_THAT(game.Send(1001, "bob", game.Loaded("bob", 1)), IsOk());

  const Season loaded = Season::FromSnapshot(game.season().ToSnapshot()).value();
  EXPECT_EQ(FindToken(loaded, *HashToken(TestSeason::TokenOf("bob"))).player, 2);
  EXPECT_EQ(loaded.roster()[2].secret, game.season().roster()[2].secret);
  EXPECT_EQ(loaded.roster().FirstDeadline()->time, 1100);
  EXPECT_TRUE(loaded.IsReserved("Carol"));
  EXPECT_EQ(loaded.SeedOf(loaded.MatchOf(2)), game.season().SeedOf(1));
  EXPECT_NE(loaded.WaitingCheckInOf(2), nullptr);
}

TEST(Snapshot, IsRefusedIfCutOrAlteredAnywhere) {
  CheckedSeason game;
  game.Enter({"alice"});
  const std::string whole = game.season().ToSnapshot();
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string altered = whole;
    altered[at] ^= 1;
    ASSERT_THAT(Season::FromSnapshot(altered), IsRefusal("damaged_snapshot")) << at;
    ASSERT_THAT(Season::FromSnapshot(whole.substr(0, at)), IsRefusal("damaged_snapshot")) << at;
  }
}

TEST(Apply, RefusesAnEventThatCannotFollowAndChangesNothing) {
  CheckedSeason game;
  game.Enter({"alice"});
  Season season = game.season();
  for (const char* event : {
           "number: 4 time: 2 rounds_held {}",
           "number: 3 time: 1 rounds_held {}",
           "number: 3 time: 2",
           "number: 3 time: 2 season_created {}",
           "number: 3 time: 2 registered { player: 2 address: '0x12' }",
           "number: 3 time: 2 checked_in { player: 2 }",
           "number: 3 time: 2 disqualified { player: 1 }",
           "number: 3 time: 2 check_in_dropped { player: 1 }",
           "number: 3 time: 2 match_scored { match: 1 }",
           "number: 3 time: 2 token_revoked { label: 'x' }",
           "number: 3 time: 2 settings_changed { changes { check_in { precision: 0 } } }",
       }) {
    EXPECT_THAT(season.Apply(TextProto<v1::Event>(event), {}), IsRefusal("damaged_log")) << event;
  }
  EXPECT_TRUE(season.ToSnapshot() == game.season().ToSnapshot());
}

}  // namespace
}  // namespace darkforest::registry
