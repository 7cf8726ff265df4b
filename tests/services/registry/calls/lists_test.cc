#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

class ListsTest : public ClusterTest {
 protected:
  ListsTest() { first_.CreateSeason("matches { max_seats: 2 min_players: 4 }"); }

  // A request for the page that follows `page`.
  static std::string After(const auto& page) {
    return absl::StrCat("page_token: '", page.value().next_page_token(), "'");
  }

  void OpenTwoMatches() {
    for (const char* name : {"a", "b", "c", "d"}) {
      first_.Register({name});
      first_.AwaitSeat(name)->left = true;
    }
  }

  void RestoreTo(std::unique_ptr<Database> backup) {
    SwitchTo(std::move(backup));
    Pass(2);
  }

  TestReplica& first_ = StartReplica();
  TestReplica& second_ = StartReplica();
};

TEST_F(ListsTest, AnotherReplicaGoesOnWithStandingsThatHaveChanged) {
  first_.Register({"ann", "bob"});
  const auto page = CALL(first_, ListStandings, "ranking: RANKING_POINTS page_size: 1");
  ASSERT_THAT(CALL(first_, BanPlayer, "player: 'ann'"), IsOk());
  const auto rest = CALL(second_, ListStandings, "ranking: RANKING_POINTS " + After(page));
  ASSERT_EQ(rest.value().standings_size(), 1);
  EXPECT_EQ(rest->standings(0).player().name(), "bob");
  EXPECT_EQ(rest->standings(0).rank(), 2);
}

TEST_F(ListsTest, StandingsThatARestoreLostHaveMoved) {
  std::unique_ptr<Database> backup = Copy();
  first_.Register({"ann", "bob"});
  const auto page = CALL(first_, ListStandings, "page_size: 1");
  RestoreTo(std::move(backup));
  first_.Register({"bob", "ann"});
  EXPECT_THAT(CALL(second_, ListStandings, After(page)), IsRefusal("list_moved"));
}

TEST_F(ListsTest, MatchesThatARestoreLostHaveMoved) {
  std::unique_ptr<Database> backup = Copy();
  OpenTwoMatches();
  const auto page = CALL(first_, ListMatches, "page_size: 1");
  ASSERT_EQ(CALL(second_, ListMatches, After(page)).value().matches(0).number(), 1);
  RestoreTo(std::move(backup));
  EXPECT_THAT(CALL(second_, ListMatches, After(page)), IsRefusal("list_moved"));
  OpenTwoMatches();
  ASSERT_EQ(CALL(second_, ListMatches, "").value().matches_size(), 2);
  EXPECT_THAT(CALL(second_, ListMatches, After(page)), IsRefusal("list_moved"));
}

TEST_F(ListsTest, APlayersMatchesAreListedWithoutTheOthers) {
  OpenTwoMatches();
  ASSERT_THAT(CALL(first_, VoidMatch, "match: 1"), IsOk());
  ASSERT_THAT(CALL(first_, VoidMatch, "match: 2"), IsOk());
  for (const char* name : {"a", "b", "c", "d"}) first_.AwaitSeat(name);
  Pass(7);
  std::string after;
  for (const v1::MatchState state : {v1::MATCH_STATE_RUNNING, v1::MATCH_STATE_VOIDED}) {
    const auto page = CALL(first_, ListMatches, "player: 'c' page_size: 1 " + after);
    ASSERT_EQ(page.value().matches_size(), 1);
    const v1::Match& match = page->matches(0);
    EXPECT_EQ(match.state(), state);
    EXPECT_TRUE(match.seats(0).name() == "c" || match.seats(1).name() == "c");
    EXPECT_EQ(page->next_page_token().empty(), state == v1::MATCH_STATE_VOIDED);
    after = After(page);
  }
  EXPECT_THAT(CALL(first_, ListMatches, "player: 'nobody'"), IsRefusal("unknown_player"));
  EXPECT_EQ(CALL(first_, GetPlayer, "player: 'c'").value().rank(), 3);
}

TEST_F(ListsTest, SeasonsThatARestoreLostHaveMoved) {
  std::unique_ptr<Database> backup = Copy();
  first_.CreateSeason();
  const auto page = CALL(first_, ListSeasons, "page_size: 1");
  ASSERT_EQ(CALL(second_, ListSeasons, After(page)).value().seasons(0).id(), 2);
  RestoreTo(std::move(backup));
  EXPECT_THAT(CALL(second_, ListSeasons, After(page)), IsRefusal("list_moved"));
  first_.CreateSeason();
  EXPECT_THAT(CALL(second_, ListSeasons, After(page)), IsRefusal("list_moved"));
}

}  // namespace
}  // namespace darkforest::registry
