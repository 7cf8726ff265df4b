#include <cstdint>
#include <string>
#include <vector>

#include "common/game/token.h"
#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

using testing::ElementsAre;

TEST(Provisional, TheWinnerFollowsEachRulingUntilTheSeasonIsFinalised) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob", "carol"});
  game.Play(1001, {1_p, 2_p, 3_p}, {9, 5, 1});
  EXPECT_THAT(game.Finalise(4999), IsRefusal("not_ended"));
  ASSERT_THAT(game.Ban(5001, "alice"), IsOk());
  EXPECT_EQ(game.season().winner(), 2_p);
  ASSERT_THAT(game.Adjust(5002, "bob", -40), IsOk());
  EXPECT_THAT(game.Standings(5002), ElementsAre("1 carol", "2 bob"));
  EXPECT_EQ(game.season().winner(), 3_p);
  ASSERT_THAT(game.Adjust(5003, "alice", -1), IsOk());
  ASSERT_THAT(game.Unban(5003, "alice"), IsOk());
  EXPECT_FALSE(game.season().finalised());

  ASSERT_THAT(game.Finalise(5004), IsOk());
  EXPECT_THAT(game.Finalise(5005), IsOk());
  EXPECT_EQ(game.last().season_finalised().name(), "alice");
  EXPECT_EQ(game.season().facts().finalised_at(), 5004);
  EXPECT_EQ(game.Show(5005, "alice").points(), 8);
  for (const absl::Status& late :
       {game.Ban(5006, "alice"), game.Unban(5006, "bob"), game.Adjust(5006, "bob", 1)}) {
    EXPECT_THAT(late, IsRefusal("finalised"));
  }
}

TEST(Provisional, ABannedSurvivorYieldsToWhoeverOutlastedAllTheRest) {
  CheckedSeason game(kLastStanding);
  game.Enter({"alice", "bob", "carol", "dave"});
  game.Rolls(1001, "alice", 0);
  game.Rolls(1001, "bob", 0);
  game.Rolls(1002, "carol", 0);
  ASSERT_THAT(game.Ban(2000, "dave"), IsOk());
  EXPECT_EQ(game.season().winner(), 3_p);
  EXPECT_THAT(game.Standings(2000), ElementsAre("1 carol", "2 alice", "3 bob"));
  ASSERT_THAT(game.Ban(2001, "carol"), IsOk());
  EXPECT_EQ(game.season().winner(), kNobody) << "alice and bob went out together";
  ASSERT_THAT(game.Unban(2002, "dave"), IsOk());
  EXPECT_EQ(game.season().winner(), 4_p);
  EXPECT_EQ(game.Show(2002, "dave").survived_seconds(), 2);
}

TEST(Provisional, ASeasonUnderRules1IsFinalAtItsEndAndHasNoNewRulings) {
  CheckedSeason game(kArenaOnly, /*rules_version=*/1);
  game.Enter({"alice", "bob"});
  ASSERT_THAT(game.Ban(1001, "alice"), IsOk());
  for (const absl::Status& ruling :
       {game.Unban(1002, "alice"), game.Adjust(1002, "bob", 1), game.Rename(1002, "bob", "rob"),
        Announce(game.At(1002), TextProto<v1::AnnounceRequest>("text: 'hello'"))}) {
    EXPECT_THAT(ruling, IsRefusal("old_rules"));
  }
  EXPECT_THAT(game.Update(1002, "rounds: 3"), IsRefusal("invalid_setting", "newer"));
  EXPECT_THAT(game.Extend(1002, 60), IsRefusal("no_check_ins"));
  EXPECT_THAT(game.Finalise(6000), IsOk());
  EXPECT_TRUE(game.last().has_season_ended());
  EXPECT_EQ(game.season().facts().finalised_at(), 5000);
  EXPECT_THAT(game.Standings(6000, "ranking: RANKING_SURVIVAL"), ElementsAre("1 bob", "2 alice"));
}

TEST(Unban, BringsNobodyBackIntoASurvivalGame) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  EXPECT_THAT(game.Unban(1001, "alice"), IsRefusal("not_banned"));
  ASSERT_THAT(game.Ban(1001, "alice"), IsOk());
  ASSERT_THAT(game.Unban(1002, "alice"), IsOk());
  EXPECT_FALSE(game.Show(1003, "alice").active());
  EXPECT_THAT(game.Standings(1003), ElementsAre("1 bob", "2 alice"));
}

TEST(Unban, BringsAPlayerBackIntoTheArenaButNotIntoTheMatchTheyLeft) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob", "carol"});
  ASSERT_THAT(OpenRound(game.At(1000), {{1_p, 2_p}}), IsOk());
  for (const char* name : {"alice", "carol"}) {
    ASSERT_THAT(game.Ban(1001, name), IsOk());
    ASSERT_THAT(game.Unban(1001, name), IsOk());
  }
  EXPECT_TRUE(game.Show(1001, "carol").active());
  EXPECT_THAT(AccessTo(game.season(), game.season().running().at(1)).removed_seats(),
              ElementsAre(0));
  ASSERT_THAT(game.Score(1002, 1, {7, 1}), IsOk());
  game.Play(1003, {1_p, 2_p, 3_p}, {2, 0, 3});
  EXPECT_THAT(game.Standings(1003), ElementsAre("1 carol", "2 alice", "3 bob"));
  EXPECT_THAT(game.Standings(1003, "ranking: RANKING_SURVIVAL"),
              ElementsAre("1 alice", "2 bob", "3 carol"));
}

TEST(Rulings, ALateRetryUndoesNothing) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice"});
  const auto send_all = [&game] {
    for (const std::string id : {"first", "second"}) {
      const auto ban = TextProto<v1::BanPlayerRequest>("player: 'alice' request_id: '" + id + "'");
      EXPECT_THAT(BanPlayer(game.At(1001), ban), IsOk());
    }
    const auto fine =
        TextProto<v1::AdjustPointsRequest>("player: 'alice' points: -4 request_id: 'a'");
    const auto rename =
        TextProto<v1::RenamePlayerRequest>("player: 'alice' name: 'al' request_id: 'b'");
    EXPECT_THAT(AdjustPoints(game.At(1001), fine), IsOk());
    EXPECT_THAT(RenamePlayer(game.At(1001), rename), IsOk());
  };
  send_all();
  ASSERT_THAT(game.Unban(1001, "al"), IsOk());
  send_all();
  ASSERT_THAT(game.Rename(1001, "al", "alice"), IsOk());
  send_all();
  EXPECT_TRUE(game.Show(1001, "alice").active());
  EXPECT_EQ(game.Show(1001, "alice").points(), -4);
}

TEST(Adjust, KeepsTheTieBreakAndPutsANewcomerAboveADebt) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob"});
  game.Play(1001, {2_p}, {3});
  game.Play(1002, {1_p}, {3});
  ASSERT_THAT(game.Adjust(1003, "bob", -5), IsOk());
  ASSERT_THAT(game.Join(1003, "carol"), IsOk());
  EXPECT_THAT(game.Standings(1003), ElementsAre("1 alice", "2 carol", "3 bob"));
  ASSERT_THAT(game.Adjust(1004, "bob", 5), IsOk());
  EXPECT_THAT(game.Standings(1004), ElementsAre("1 bob", "2 alice", "3 carol"));
  for (const int64_t points : {int64_t{0}, INT64_MIN, INT64_MAX}) {
    EXPECT_THAT(game.Adjust(1004, "bob", points), IsRefusal("invalid_points"));
  }
}

TEST(Rename, FreesTheOldNameAndTakesNoOther) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob", "carol"});
  EXPECT_THAT(game.Rename(3, "bob", "ALICE"), IsRefusal("name_taken"));
  EXPECT_THAT(game.Rename(3, "bob", "a\nb"), IsRefusal("invalid_name"));
  ASSERT_THAT(game.Rename(3, "bob", "Robert the Bold"), IsOk());
  ASSERT_THAT(game.Rename(3, "alice", "bob"), IsOk());
  ASSERT_THAT(game.Rename(3, "bob", "Bob"), IsOk());
  EXPECT_THAT(game.Standings(3), ElementsAre("1 Bob", "2 Robert the Bold", "3 carol"));
  EXPECT_THAT(game.Standings(3, "search: 'ro'"), ElementsAre("2 Robert the Bold", "3 carol"));
  EXPECT_EQ(FindPlayer(game.season(), "alice").value(), 1_p);
  EXPECT_EQ(FindPlayer(game.season(), "bob").value(), 1_p);
  EXPECT_TRUE(game.Join(3, "bob").value().repeat()) << "the first bob registers again";
}

TEST(Rename, LeavesASnapshotThatIsBeingTakenAsItBegan) {
  TestSeason game;
  game.Enter({"alice", "bob"});
  Season season = game.season();
  const std::vector<std::string> before = SnapshotOf(season);
  Snapshot snapshot(season, {});
  ASSERT_THAT(game.Rename(3, "alice", "al"), IsOk());
  ASSERT_THAT(season.Apply(game.last(), {}), IsOk());
  EXPECT_TRUE(snapshot.TakePart(season) == before.front());
}

TEST(Announce, TheSeasonShowsTheLatestFew) {
  CheckedSeason game;
  v1::AnnounceRequest request;
  EXPECT_THAT(Announce(game.At(2), request), IsRefusal("no_text"));
  request.set_text(std::string(501, 'a'));
  EXPECT_THAT(Announce(game.At(2), request), IsRefusal("too_long"));
  for (int i = 1; i <= 7; ++i) {
    request.set_text(absl::StrCat(" news ", i));
    ASSERT_THAT(Announce(game.At(2), request), IsOk());
  }
  const v1::Season shown = DescribeSeason(game.season(), absl::UnixEpoch());
  ASSERT_EQ(shown.announcements_size(), 5);
  EXPECT_EQ(shown.announcements(4).announced().text(), "news 7");
}

TEST(Rounds, TheSeasonEndsWhenTheLastMatchOfTheLastRoundDoes) {
  CheckedSeason game("mode: MODE_ARENA_ONLY end: 5000 rounds: 2");
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p, 2_p}, {1, 0});
  ASSERT_THAT(OpenRound(game.At(1002), {{1_p}, {2_p}}), IsOk());
  EXPECT_THAT(game.Update(1002, "rounds: 1"), IsRefusal("invalid_setting", "2 that have opened"));
  ASSERT_THAT(game.Score(1003, 2, {1}), IsOk());
  EXPECT_FALSE(game.season().ended());
  ASSERT_THAT(game.Score(1004, 3, {5}), IsOk());
  EXPECT_EQ(game.season().facts().ended_at(), 1004);
  EXPECT_EQ(game.season().winner(), 2_p);
  EXPECT_THAT(CheckedSeason().Update(2, "rounds: 2"), IsRefusal("invalid_setting", "arena_only"));
}

TEST(Rounds, OneThatARestartAbandonsIsPlayedAgain) {
  CheckedSeason game("mode: MODE_ARENA_ONLY rounds: 1");
  game.Enter({"alice", "bob"});
  const std::vector<PlayerNumber> both = {game.Number("alice"), game.Number("bob")};
  ASSERT_THAT(OpenRound(game.At(1000), {both}), IsOk());
  for (int restart = 0; restart < 2; ++restart) game.At(1100).RecordRestart(/*voids_matches=*/true);
  game.At(1100).Settle();
  EXPECT_FALSE(game.season().ended());
  game.Play(1101, both, {0, 3});
  EXPECT_EQ(game.last().season_ended().name(), "bob");
}

TEST(Adjust, IsRefusedWhereItWouldNotChangeTheRanking) {
  CheckedSeason game("mode: MODE_ARENA_ONLY ranking: RANK_BY_RATING");
  game.Enter({"alice"});
  EXPECT_THAT(game.Adjust(1001, "alice", -40), IsRefusal("rated_season", "void"));
}

TEST(Rename, WithdrawsASpareInviteForTheOldName) {
  CheckedSeason game;
  // A new invite replaces an earlier one, but a stored log can have two for one name.
  for (const char* code : {"AAAABBBBCCCCDDDD", "AAAABBBBCCCCEEEE"}) {
    auto secrets = TextProto<v1::EventSecrets>("invites { name: 'Owls' }");
    secrets.mutable_invites(0)->set_hash(AsString(*HashInviteCode(code)));
    ASSERT_THAT(game.At(2).Conclude(TextProto<v1::Event>("invites_created { count: 1 }"),
                                    Instant(2), secrets),
                IsOk());
  }
  ASSERT_THAT(game.Join(2, "Owls", "AAAABBBBCCCCDDDD"), IsOk());
  ASSERT_THAT(
      RenamePlayer(game.At(3), TextProto<v1::RenamePlayerRequest>("player: 'Owls' name: 'Larks'")),
      IsOk());
  EXPECT_THAT(game.Join(4, "again", "AAAABBBBCCCCEEEE"), IsRefusal("invalid_invite"));
}

TEST(Extend, MovesTheEndOfAnArenaOnlySeason) {
  CheckedSeason game(kArenaOnly);
  ASSERT_THAT(game.Extend(4000, 600), IsOk());
  game.At(5599).Settle();
  EXPECT_FALSE(game.season().ended());
  EXPECT_THAT(game.Extend(5600, 600), IsRefusal("ended"));
  EXPECT_THAT(CheckedSeason("mode: MODE_ARENA_ONLY").Extend(1001, 600), IsRefusal("no_end"));
}

}  // namespace
}  // namespace darkforest::registry
