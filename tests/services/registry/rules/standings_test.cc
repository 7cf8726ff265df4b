#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "services/registry/rules/standings_history.h"
#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

// A whole table, read in pages of `page_size`.
std::vector<v1::Standing> ReadTable(const Season& season, int64_t now, v1::Ranking ranking,
                                    uint32_t page_size, const std::string& search = "") {
  v1::ListStandingsRequest request;
  request.set_ranking(ranking);
  request.set_page_size(page_size);
  request.set_search(search);
  std::vector<v1::Standing> lines;
  do {
    const auto page = ListStandings(season, request, absl::FromUnixSeconds(now)).value();
    lines.insert(lines.end(), page.standings().begin(), page.standings().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return lines;
}

std::vector<std::pair<uint32_t, PlayerNumber>> RanksOf(const std::vector<v1::Standing>& lines) {
  std::vector<std::pair<uint32_t, PlayerNumber>> ranks;
  ranks.reserve(lines.size());
  for (const v1::Standing& line : lines) ranks.emplace_back(line.rank(), line.player().number());
  return ranks;
}

// The same by sorting everyone.
std::vector<std::pair<uint32_t, PlayerNumber>> SortedRanks(const Season& season, int64_t now,
                                                           v1::Ranking ranking,
                                                           const std::string& part = "") {
  std::vector<std::tuple<int64_t, int64_t, PlayerNumber>> order;
  for (const PlayerNumber number : season.roster().numbers()) {
    const Player& player = season.roster()[number];
    if (player.banned) continue;
    if (ranking == v1::RANKING_SURVIVAL) {
      const int64_t survived =
          (player.active() ? Instant(now) : player.out_at) - player.registered_at;
      order.emplace_back(number != season.winner(), -survived, number);
    } else {
      order.emplace_back(-player.points, player.points_reached_at.value(), number);
    }
  }
  std::ranges::sort(order);
  std::vector<std::pair<uint32_t, PlayerNumber>> ranks;
  for (uint32_t place = 0; place < order.size(); ++place) {
    const PlayerNumber number = std::get<2>(order[place]);
    if (season.roster().NameOf(number).find(part) != absl::string_view::npos) {
      ranks.emplace_back(place + 1, number);
    }
  }
  return ranks;
}

TEST(Standings, EveryPageAndSearchAgreesWithASort) {
  TestSeason game("mode: MODE_ARENA_ONLY");
  Random random(SeedFromNumber(3));
  int64_t now = 1000;
  for (uint32_t players = 1; players <= 2600; ++players) {
    now += random.Below(2);
    ASSERT_THAT(game.Join(now, absl::StrCat("p", players)), IsOk());
    const PlayerNumber someone(1 + random.Below(players));
    if (!game.season().roster().IsActive(someone)) continue;
    game.Play(now, {someone}, {random.Below(4)});
    if (random.Below(3) == 0) {
      ASSERT_THAT(game.Ban(now, absl::StrCat("p", someone.value())), IsOk());
    }
  }
  ASSERT_THAT(EndSeason(game.At(now)), IsOk());
  ASSERT_NE(game.season().facts().winner(), 0);

  for (const Season& season : {game.season(), LoadSnapshot(SnapshotOf(game.season())).value()}) {
    for (const v1::Ranking ranking : {v1::RANKING_POINTS, v1::RANKING_SURVIVAL}) {
      EXPECT_EQ(RanksOf(ReadTable(season, now, ranking, 37)), SortedRanks(season, now, ranking));
      EXPECT_EQ(RanksOf(ReadTable(season, now, ranking, 400, "P1")),
                SortedRanks(season, now, ranking, "p1"));
    }
  }
}

// Registers, scores, bans, unbans or fines someone, as a busy season does.
void ChangeStandings(TestSeason& game, Random& random, int64_t& now) {
  now += random.Below(2);
  const Roster& roster = game.season().roster();
  ASSERT_THAT(game.Join(now, absl::StrCat("p", roster.size() + 1)), IsOk());
  const PlayerNumber someone(1 + random.Below(roster.size()));
  if (roster.IsActive(someone)) game.Play(now, {someone}, {random.Below(4)});
  const std::string name = absl::StrCat("p", someone.value());
  if (random.Below(3) == 0) {
    ASSERT_THAT(roster[someone].banned ? game.Unban(now, name) : game.Ban(now, name), IsOk());
  }
  if (random.Below(4) == 0) {
    ASSERT_THAT(game.Adjust(now, name, -2), IsOk());
  }
}

// Matches and mean points decide no place, and are always current.
std::string HeldByAWalk(v1::Standing line) {
  line.mutable_player()->clear_matches();
  line.mutable_player()->clear_mean_points();
  return line.ShortDebugString();
}

TEST(Standings, AWalkShowsTheTableOfItsFirstPageWhileItChanges) {
  TestSeason game("mode: MODE_ARENA_ONLY");
  Random random(SeedFromNumber(4));
  int64_t now = 1000;
  for (int i = 0; i < 150; ++i) ChangeStandings(game, random, now);

  for (const v1::Ranking ranking : {v1::RANKING_POINTS, v1::RANKING_SURVIVAL}) {
    for (const char* search : {"", "p1"}) {
      v1::ListStandingsRequest request;
      request.set_ranking(ranking);
      request.set_search(search);
      request.set_page_size(1000);
      const auto whole = ListStandings(game.season(), request, absl::FromUnixSeconds(now)).value();
      request.set_page_size(7);
      int place = 0;
      do {
        const auto page = ListStandings(game.season(), request, absl::FromUnixSeconds(now)).value();
        ASSERT_EQ(page.total(), whole.total());
        for (const v1::Standing& line : page.standings()) {
          ASSERT_EQ(HeldByAWalk(line), HeldByAWalk(whole.standings(place++)));
        }
        request.set_page_token(page.next_page_token());
        for (int i = 0; i < 5; ++i) ChangeStandings(game, random, now);
      } while (!request.page_token().empty());
      EXPECT_EQ(place, whole.total());
    }
  }
}

TEST(Standings, AWalkHoldsTimeStill) {
  CheckedSeason game;
  game.Enter({"alice"});
  ASSERT_THAT(game.Join(1050, "bob"), IsOk());
  game.Rolls(1140, "bob", 1);
  const auto first =
      ListStandings(game.season(), TextProto<v1::ListStandingsRequest>("page_size: 1"),
                    absl::FromUnixSeconds(1150));
  ASSERT_EQ(first->standings(0).player().name(), "alice");
  EXPECT_THAT(game.Standings(1151, absl::StrCat("page_token: '", first->next_page_token(), "'")),
              testing::ElementsAre("2 bob"));
}

TEST(Standings, AWalkIsToldWhenItsTableCannotBeShown) {
  CheckedSeason game(kArenaOnly);
  game.Enter({"alice", "bob", "carol"});
  game.Play(1001, {2_p}, {1});
  v1::ListStandingsRequest request;
  request.set_page_size(1);
  request.set_ranking(v1::RANKING_SURVIVAL);
  request.set_page_token(ListStandings(game.season(), request, {})->next_page_token());
  const auto restarted = [&game] { return LoadSnapshot(SnapshotOf(game.season())).value(); };

  EXPECT_THAT(ListStandings(restarted(), request, {}), IsOk());
  game.Play(1002, {3_p}, {2});
  EXPECT_THAT(ListStandings(restarted(), request, {}), IsRefusal("list_moved"));
  EXPECT_THAT(ListStandings(game.season(), request, {}), IsOk());
  v1::ListStandingsRequest other_search = request;
  other_search.set_search("a");
  EXPECT_THAT(ListStandings(game.season(), other_search, {}), IsRefusal("list_moved"));
  ASSERT_THAT(EndSeason(game.At(1003)), IsOk());
  EXPECT_THAT(ListStandings(game.season(), request, {}), IsRefusal("list_moved"));
}

TEST(StandingsHistory, KeepsABoundedNumberOfChanges) {
  StandingsHistory history;
  Player player;
  history.NoteLoaded(1_p, player);
  const uint64_t first = history.version();
  const auto award = [&] {
    const Score before = Score::Of(player);
    ++player.points;
    history.NoteChange(1_p, before, player);
  };
  for (size_t i = 0; i < StandingsHistory::kChangesKept; ++i) award();
  EXPECT_EQ(history.ChangedSince(first).value().at(1_p).value().points, 0);
  award();
  EXPECT_FALSE(history.ChangedSince(first).has_value());
}

TEST(Standings, AnActivePlayerOvertakesThoseWhoAreOut) {
  CheckedSeason game;
  game.Enter({"alice"});
  ASSERT_THAT(game.Join(1050, "bob"), IsOk());
  game.Rolls(1140, "bob", 1);
  EXPECT_THAT(game.Standings(1150), testing::ElementsAre("1 alice", "2 bob"));
  EXPECT_THAT(game.Standings(1151), testing::ElementsAre("1 bob", "2 alice"));
}

TEST(Standings, ASearchIgnoresAccentsThoughNamesDifferByThem) {
  CheckedSeason game;
  game.Enter({"École", "Ecole", "bob"});
  ASSERT_THAT(game.Rename(3, "bob", "Zoë"), IsOk());
  for (const char* search : {"search: 'ecole'", "search: 'ÉCO'"}) {
    EXPECT_THAT(game.Standings(4, search), testing::ElementsAre("1 École", "2 Ecole"));
  }
  EXPECT_THAT(game.Standings(4, "search: 'zoe'"), testing::ElementsAre("3 Zoë"));
}

TEST(Standings, RefuseABadPageAndAreEmptyPastTheEnd) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  const auto list = [&game](const std::string& request) {
    return ListStandings(game.season(), TextProto<v1::ListStandingsRequest>(request), {});
  };
  EXPECT_THAT(list("page_size: 1001"), IsRefusal("page_too_large"));
  EXPECT_THAT(list("page_token: 'x'"), IsRefusal("invalid_page_token"));
  EXPECT_THAT(list("page_token: '1-2'"), IsRefusal("invalid_page_token"));
  EXPECT_THAT(list("page_token: '1-2-3'"), IsRefusal("list_moved"));
  EXPECT_EQ(list("page_token: '9'")->standings_size(), 0);
  EXPECT_EQ(list("search: 'e\\nb'")->total(), 0);
}

}  // namespace
}  // namespace darkforest::registry
