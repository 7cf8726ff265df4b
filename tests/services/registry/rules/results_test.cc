#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/registry/rules/referee.h"
#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

using testing::ElementsAre;

constexpr char kRated[] = "mode: MODE_ARENA_ONLY ranking: RANK_BY_RATING";

std::string TableOf(const TestSeason& game, v1::Ranking ranking) {
  v1::ListStandingsRequest request;
  request.set_ranking(ranking);
  return ListStandings(game.season(), request, absl::FromUnixSeconds(2000)).value().DebugString();
}

TEST(VoidedScore, LeavesEveryTableAsIfTheMatchHadNeverBeenScored) {
  constexpr uint32_t kMatches = 12;
  for (uint32_t voided = 1; voided <= kMatches; ++voided) {
    CheckedSeason late(kRated);
    TestSeason never(kRated);
    late.Enter({"a", "b", "c", "d", "e"});
    never.Enter({"a", "b", "c", "d", "e"});
    Random random(SeedFromNumber(voided));
    for (uint32_t match = 1; match <= kMatches; ++match) {
      std::vector<PlayerNumber> players = {1_p, 2_p, 3_p, 4_p, 5_p};
      random.Shuffle(players);
      players.resize(3);
      const std::vector<uint32_t> scores = {random.Below(2), random.Below(2), random.Below(2)};
      late.Play(1000 + match, players, scores);
      ASSERT_THAT(OpenRound(never.At(1000 + match), {players}), IsOk());
      ASSERT_THAT(match == voided ? VoidMatch(never.At(1000 + match), match, "")
                                  : never.Score(1000 + match, match, scores),
                  IsOk());
    }
    ASSERT_THAT(VoidMatch(late.At(1100), voided, "Collusion."), IsOk());
    EXPECT_EQ(TableOf(late, v1::RANKING_POINTS), TableOf(never, v1::RANKING_POINTS));
    EXPECT_EQ(TableOf(late, v1::RANKING_RATING), TableOf(never, v1::RANKING_RATING));
  }
}

TEST(VoidedScore, IsTakenOnceEvenFromABannedPlayerAndKeepsItsReplay) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p, 2_p}, {5, 2});
  const v1::Event opened = game.log()[3].event;
  ASSERT_THAT(game.Ban(1002, "alice"), IsOk());
  ASSERT_THAT(VoidMatch(game.At(1003), 1, "Collusion."), IsOk());
  ASSERT_THAT(VoidMatch(game.At(1004), 1, "Again."), IsOk());
  const v1::Match match = DescribeMatch(game.season().matches()[0], opened, &game.last());
  EXPECT_EQ(match.state(), v1::MATCH_STATE_VOIDED);
  EXPECT_EQ(match.void_reason(), "Collusion.");
  EXPECT_TRUE(match.has_replay());
  EXPECT_EQ(game.Show(1004, "alice").points(), 0);
  EXPECT_EQ(game.Show(1004, "bob").points(), 0);
}

TEST(VoidedScore, MovesTheWinnerUntilTheSeasonIsFinalised) {
  CheckedSeason game(kRated);
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p, 2_p}, {2, 3});
  game.Play(1002, {1_p, 2_p}, {9, 0});
  ASSERT_THAT(EndSeason(game.At(1003)), IsOk());
  EXPECT_EQ(game.season().winner(), 1_p);
  ASSERT_THAT(VoidMatch(game.At(1004), 2, ""), IsOk());
  EXPECT_EQ(game.season().winner(), 2_p);
  ASSERT_THAT(game.At(1005).Conclude(DecideFinalising(game.season(), ""), Instant(1005)), IsOk());
  EXPECT_THAT(VoidMatch(game.At(1006), 1, ""), IsRefusal("finalised"));
}

TEST(VoidedScore, IsCountedInBulkBeforeAFreezeTheEndAndTheFinalResults) {
  CheckedSeason game(absl::StrCat(kRated, " end: 2000 freeze_seconds: 500"));
  game.Enter({"alice", "bob"});
  for (const uint32_t score : {0, 90, 0, 90}) game.Play(1001, {1_p, 2_p}, {score, 9});
  const auto in_bulk = [&game] {
    Season season;
    for (const auto& entry : game.log()) {
      EXPECT_THAT(season.ApplyInBulk(entry.event, entry.secrets), IsOk());
    }
    return season;
  };
  ASSERT_THAT(VoidMatch(game.At(1002), 1, ""), IsOk());
  EXPECT_EQ(in_bulk().results().CareerOf(1_p).matches, 4);
  ASSERT_THAT(VoidMatch(game.At(1600), 2, ""), IsOk());
  EXPECT_TRUE(SnapshotOf(in_bulk().at_freeze()) == SnapshotOf(game.season().at_freeze()));
  ASSERT_THAT(VoidMatch(game.At(1601), 4, ""), IsOk());
  game.At(2000).Settle();
  EXPECT_EQ(game.season().winner(), 2_p);
  ASSERT_THAT(VoidMatch(game.At(2001), 3, ""), IsOk());
  ASSERT_THAT(game.Finalise(2002), IsOk());
  EXPECT_EQ(in_bulk().winner(), kNobody);
}

TEST(FrozenSeason, ARenamingReachesItsFrozenTableAndNotThatOfACopy) {
  TestSeason game(absl::StrCat(kRated, " end: 2000 freeze_seconds: 500"));
  game.Enter({"alice"});
  game.At(1600).Settle();
  const Season copy = game.season();
  ASSERT_THAT(game.Rename(1601, "alice", "ann"), IsOk());
  ASSERT_THAT(game.Rename(1602, "ann", "amy"), IsOk());
  EXPECT_EQ(game.season().at_freeze().roster().NameOf(1_p), "amy");
  EXPECT_EQ(copy.at_freeze().roster().NameOf(1_p), "alice");
}

TEST(VoidedScore, IsNoPartOfTheFirstRulesAndNorAreCareers) {
  CheckedSeason game(kArenaOnly, 1);
  game.Enter({"alice"});
  game.Play(1001, {1_p}, {5});
  EXPECT_THAT(VoidMatch(game.At(1002), 1, ""), IsRefusal("match_scored"));
  EXPECT_EQ(game.Show(1002, "alice").matches(), 0);
  EXPECT_EQ(game.Show(1002, "alice").mean_points(), 0);
  EXPECT_EQ(game.season().LatestMatchOf(1_p, 9), 1);
}

TEST(Career, SumsTheMatchesThatWereScoredBeforeTheEnd) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p}, {4});
  ASSERT_THAT(OpenRound(game.At(1002), {{1_p, 2_p}}), IsOk());
  const auto result =
      TextProto<v1::MatchResult>("ticks: 30 seats { score: 1 } seats { death { tick: 9 } }");
  ASSERT_THAT(ScoreMatch(game.At(1003), 2, result, {}), IsOk());
  ASSERT_THAT(OpenRound(game.At(4999), {{1_p}}), IsOk());
  ASSERT_THAT(game.Score(5001, 3, {20}), IsOk());
  EXPECT_EQ(game.Show(5001, "alice").matches(), 2);
  EXPECT_EQ(game.Show(5001, "alice").mean_points(), 2.5);
  EXPECT_EQ(game.season().results().CareerOf(1_p).ticks, 30);
  EXPECT_EQ(game.season().results().CareerOf(2_p).ticks, 10);
  EXPECT_EQ(game.season().LatestMatchOf(1_p, 3), 3);
  EXPECT_EQ(game.season().LatestMatchOf(2_p, 3), 2);
  EXPECT_EQ(game.season().LatestMatchOf(2_p, 1), 0);
}

TEST(RatedSeason, IsWonByRatingAndListsTheUnratedLast) {
  CheckedSeason game(kRated);
  game.Enter({"absent", "farmer", "champion", "cheat"});
  for (int i = 0; i < 5; ++i) game.Play(1001, {2_p}, {20});
  for (int i = 0; i < 5; ++i) game.Play(1002, {2_p, 3_p, 4_p}, {0, 2, 5});
  ASSERT_THAT(game.Ban(1003, "cheat"), IsOk());
  ASSERT_THAT(EndSeason(game.At(1004)), IsOk());
  EXPECT_THAT(game.Standings(1004), ElementsAre("1 champion", "2 farmer", "3 absent"));
  EXPECT_EQ(game.Standings(1004, "ranking: RANKING_POINTS")[0], "1 farmer");
  EXPECT_EQ(game.season().winner(), 3_p);
  EXPECT_FALSE(game.Show(1004, "absent").has_rating());
  const absl::Time now = absl::FromUnixSeconds(1004);
  EXPECT_EQ(PlaceOf(game.season(), 2_p, now).rank, 2);
  EXPECT_EQ(PlaceOf(game.season(), 4_p, now).rank, 0);
  EXPECT_EQ(PlaceOf(game.season(), 4_p, now).ranked_players, 3);
}

TEST(RatedSeason, KeepsAWalksOrderAndRatingsWhileMatchesAreScored) {
  CheckedSeason game(kRated);
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p, 2_p}, {3, 2});
  const int32_t before = game.Show(1001, "bob").rating().cautious();
  auto request = TextProto<v1::ListStandingsRequest>("page_size: 1");
  const absl::Time now = absl::FromUnixSeconds(1002);
  request.set_page_token(ListStandings(game.season(), request, now).value().next_page_token());
  game.Play(1002, {1_p, 2_p}, {0, 9});
  const v1::Player second =
      ListStandings(game.season(), request, now).value().standings(0).player();
  EXPECT_EQ(second.name(), "bob");
  EXPECT_EQ(second.rating().cautious(), before);
}

TEST(RatedSeason, FailsItsAuditIfOneDigitOfARatingIsWrong) {
  TestSeason game(kRated);
  game.Enter({"alice", "bob"});
  game.Play(1001, {1_p, 2_p}, {3, 2});
  ASSERT_THAT(EndSeason(game.At(1002)), IsOk());
  audit::Auditor auditor;
  for (const auto& entry : game.log()) {
    ASSERT_THAT(auditor.CheckEvent(entry.event.SerializeAsString()), IsOk());
  }
  v1::ListStandingsResponse shown = ListStandings(game.season(), {}, {}).value();
  EXPECT_THAT(auditor.CheckStandings(shown), IsOk());
  v1::Rating& rating = *shown.mutable_standings(1)->mutable_player()->mutable_rating();
  rating.set_estimate(rating.estimate() + 1);
  EXPECT_THAT(auditor.CheckStandings(shown), IsRefusal("wrong_standings", "estimate"));
}

TEST(RatedSeason, IsChosenAtCreation) {
  CheckedSeason game(kArenaOnly);
  EXPECT_THAT(game.Update(2, "ranking: RANK_BY_POINTS"), IsOk());
  EXPECT_THAT(game.Update(2, "ranking: RANK_BY_RATING"), IsRefusal("invalid_setting", "cannot"));
  EXPECT_THAT(game.Update(2, "matches { seating: SEATING_BY_RATING }"),
              IsRefusal("invalid_setting", "needs ranking"));
  EXPECT_THAT(ListStandings(game.season(),
                            TextProto<v1::ListStandingsRequest>("ranking: RANKING_RATING"), {}),
              IsRefusal("not_rated"));
  EXPECT_THAT(CheckedSeason().Update(2, "ranking: RANK_BY_RATING"),
              IsRefusal("invalid_setting", "arena_only"));
  EXPECT_THAT(CheckedSeason(kArenaOnly, 1).Update(2, "matches { seating: SEATING_RANDOM }"),
              IsRefusal("invalid_setting", "newer"));
}

TEST(Snapshot, HoldsSeatsInPartsAsTheyWereWhenItBegan) {
  TestSeason game(absl::StrCat(kRated, " matches { max_seats: 200 fill_to: 200 }"));
  game.Enter({"alice", "bob"});
  const std::vector<uint32_t> scores(200, 1);
  while (game.season().results().seats().size() <= Snapshot::kSeatsPerPart) {
    game.Play(1001, {1_p, 2_p}, scores);
  }
  Season season = game.season();
  const std::vector<std::string> expected = SnapshotOf(season);
  ASSERT_EQ(expected.size(), 4);

  Snapshot snapshot(season, {});
  ASSERT_THAT(VoidMatch(game.At(1002), 1, ""), IsOk());
  game.Play(1002, {1_p, 2_p}, scores);
  for (size_t i = season.last_event(); i < game.log().size(); ++i) {
    ASSERT_THAT(season.Apply(game.log()[i].event, game.log()[i].secrets), IsOk());
  }
  std::vector<std::string> stored;
  while (snapshot.has_parts_to_take()) stored.push_back(snapshot.TakePart(season));
  stored.push_back(snapshot.Summary());
  EXPECT_TRUE(stored == expected);
  const Season loaded = LoadSnapshot(SnapshotOf(season)).value();
  EXPECT_EQ(loaded.results().CareerOf(1_p).matches, season.matches().size() - 1);
  EXPECT_EQ(loaded.results().ratings().Of(1), season.roster()[1_p].rating);
}

}  // namespace
}  // namespace darkforest::registry
