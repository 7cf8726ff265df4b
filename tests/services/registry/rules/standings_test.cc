#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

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
  for (PlayerNumber number = 1; number <= season.roster().size(); ++number) {
    const Player& player = season.roster()[number];
    if (ranking == v1::RANKING_SURVIVAL) {
      const int64_t survived = (player.active() ? now : player.out_at) - player.registered_at;
      order.emplace_back(number != season.facts().winner(), -survived, number);
    } else if (!player.banned) {
      order.emplace_back(-player.points, player.points_reached_at, number);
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
    const PlayerNumber someone = 1 + random.Below(players);
    if (!game.season().roster().IsActive(someone)) continue;
    game.Play(now, {someone}, {random.Below(4)});
    if (random.Below(3) == 0) {
      ASSERT_THAT(game.Ban(now, absl::StrCat("p", someone)), IsOk());
    }
  }
  ASSERT_THAT(EndSeason(game.At(now)), IsOk());
  ASSERT_NE(game.season().facts().winner(), 0);

  for (const Season& season :
       {game.season(), Season::FromSnapshot(game.season().ToSnapshot()).value()}) {
    for (const v1::Ranking ranking : {v1::RANKING_POINTS, v1::RANKING_SURVIVAL}) {
      EXPECT_EQ(RanksOf(ReadTable(season, now, ranking, 37)), SortedRanks(season, now, ranking));
      EXPECT_EQ(RanksOf(ReadTable(season, now, ranking, 400, "P1")),
                SortedRanks(season, now, ranking, "p1"));
    }
  }
}

TEST(Standings, AnActivePlayerOvertakesThoseWhoAreOut) {
  CheckedSeason game;
  game.Enter({"alice"});
  ASSERT_THAT(game.Join(1050, "bob"), IsOk());
  game.Rolls(1140, "bob", 1);
  EXPECT_THAT(game.Standings(1150), testing::ElementsAre("1 alice", "2 bob"));
  EXPECT_THAT(game.Standings(1151), testing::ElementsAre("1 bob", "2 alice"));
}

TEST(Standings, RefuseABadPageAndAreEmptyPastTheEnd) {
  CheckedSeason game;
  game.Enter({"alice", "bob"});
  const auto list = [&game](const std::string& request) {
    return ListStandings(game.season(), TextProto<v1::ListStandingsRequest>(request), {});
  };
  EXPECT_THAT(list("page_size: 1001"), IsRefusal("page_too_large"));
  EXPECT_THAT(list("page_token: 'x'"), IsRefusal("invalid_page_token"));
  EXPECT_EQ(list("page_token: '9'")->standings_size(), 0);
  EXPECT_EQ(list("search: 'e\\nb'")->total(), 0);
}

}  // namespace
}  // namespace darkforest::registry
