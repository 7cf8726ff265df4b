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
  ASSERT_THAT(OpenRound(game.At(1000), {{2_p}}), IsOk());
  ASSERT_THAT(game.Send(1001, "bob", game.Loaded("bob", 1)), IsOk());

  const Season loaded = LoadSnapshot(SnapshotOf(game.season())).value();
  EXPECT_EQ(FindToken(loaded, *HashToken(TestSeason::TokenOf("bob"))).player, 2_p);
  EXPECT_EQ(loaded.roster()[2_p].secret, game.season().roster()[2_p].secret);
  EXPECT_EQ(loaded.roster().FirstDeadline()->time, Instant(1100));
  EXPECT_TRUE(loaded.reserved_names().FindLike("Carol").has_value());
  EXPECT_EQ(loaded.SeedOf(loaded.MatchOf(2_p)), game.season().SeedOf(1));
  EXPECT_NE(loaded.QueuedCheckInOf(2_p), nullptr);
}

TEST(Snapshot, IsRefusedIfCutOrAlteredAnywhere) {
  CheckedSeason game;
  game.Enter({"alice"});
  const std::vector<std::string> whole = SnapshotOf(game.season());
  for (size_t piece = 0; piece < whole.size(); ++piece) {
    for (size_t at = 0; at < whole[piece].size(); ++at) {
      std::vector<std::string> altered = whole;
      altered[piece][at] ^= 1;
      ASSERT_FALSE(LoadSnapshot(altered).ok()) << at;
      altered[piece].resize(at);
      ASSERT_FALSE(LoadSnapshot(altered).ok()) << at;
    }
  }
}

TEST(Snapshot, HoldsTheSeasonAsItWasHoweverItChangesBetweenParts) {
  TestSeason game;
  const uint32_t players = Snapshot::kPlayersPerPart + 3;
  for (uint32_t i = 1; i <= players; ++i) game.Enter({absl::StrCat(i)});
  Season season = game.season();
  const std::vector<std::string> expected = SnapshotOf(season);

  Snapshot snapshot(season, {});
  std::vector<std::string> stored = {snapshot.TakePart(season)};
  game.Rolls(1095, "1", 3);
  game.Rolls(1095, absl::StrCat(players), 3);
  ASSERT_THAT(game.Extend(1096, 50), IsOk());
  ASSERT_THAT(game.Ban(1096, absl::StrCat(players - 1)), IsOk());
  ASSERT_THAT(game.Join(1096, "late"), IsOk());
  for (size_t i = season.last_event(); i < game.log().size(); ++i) {
    ASSERT_THAT(season.Apply(game.log()[i].event, game.log()[i].secrets), IsOk());
  }
  stored.push_back(snapshot.TakePart(season));
  EXPECT_FALSE(snapshot.has_parts_to_take());
  stored.push_back(snapshot.Summary());
  EXPECT_TRUE(stored == expected);
  EXPECT_EQ(LoadSnapshot(stored)->roster().WithName(absl::StrCat(players)).value(), players);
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
  EXPECT_TRUE(SnapshotOf(season) == SnapshotOf(game.season()));
}

}  // namespace
}  // namespace darkforest::registry
