#include "services/registry/calls/rounds.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

class RoundsTest : public ClusterTest {
 protected:
  RoundsTest() {
    first_.CreateSeason("matches { round_break_ms: 6000 }");
    first_.Register({"ann", "bob", "cat"});
  }

  size_t Matches() { return EventsOf(v1::Event::kMatchOpened).size(); }

  // Expects the next match to open after exactly this long.
  void ExpectMatchAfter(int seconds) {
    const size_t before = Matches();
    Pass(seconds - 1);
    EXPECT_EQ(Matches(), before);
    Pass(1);
    EXPECT_EQ(Matches(), before + 1);
  }

  TestReplica& first_ = StartReplica();
  TestReplica& second_ = StartReplica();
};

TEST_F(RoundsTest, TheBreakBeginsWhenEnoughAreWaitingAtAnyReplica) {
  EXPECT_THAT(first_.AwaitSeat("ann")->last->waiting().reason(), HasSubstr("needs 2"));
  Pass(100);
  EXPECT_THAT(second_.AwaitSeat("bob")->last->waiting().reason(), HasSubstr("opens in 6s"));
  Pass(3);
  first_.AwaitSeat("cat");
  ExpectMatchAfter(3);
  EXPECT_THAT(Events().back().match_opened().seats(), SizeIs(3));
}

TEST_F(RoundsTest, WhoeverHasAByePlaysInTheNextRound) {
  ASSERT_THAT(CALL(first_, UpdateSeason, "changes { matches { max_seats: 2 } }"), IsOk());
  for (const char* name : {"ann", "bob", "cat"}) first_.AwaitSeat(name);
  ExpectMatchAfter(6);
  ASSERT_THAT(CALL(first_, VoidMatch, "match: 1"), IsOk());
  Pass(7);
  std::set<std::string> seated;
  for (const v1::Event& event : EventsOf(v1::Event::kMatchOpened)) {
    EXPECT_THAT(event.match_opened().seats(), SizeIs(2));
    for (const v1::Seat& seat : event.match_opened().seats()) seated.insert(seat.name());
  }
  EXPECT_THAT(seated, SizeIs(3));
}

TEST_F(RoundsTest, ASeatIsGivenOnceAHostHoldsTheMatch) {
  const auto ann = first_.AwaitSeat("ann");
  second_.AwaitSeat("bob");
  Pass(7);
  EXPECT_EQ(ann->match(), 0);
  ASSERT_THAT(CALL(second_, ClaimMatches, "host_id: 'h' address: 'h:1'"), IsOk());
  first_.Poll();
  EXPECT_EQ(ann->last->seat().address(), "h:1");
  EXPECT_EQ(ann->last->seat().seed_hash(), Events().back().match_opened().seed_hash());
  EXPECT_EQ(second_.AwaitSeat("ann")->match(), 1);
  EXPECT_THAT(second_.AwaitSeat("ann", 1)->last->waiting().reason(),
              HasSubstr("still being played"));
}

// Its players pass the numbers of matches that a restore has lost.
class StaleAfterMatchTest : public RoundsTest {
 protected:
  // Lets any lease lapse, and gives the match to `host`.
  void MoveTo(const std::string& host) {
    Pass(7);
    ASSERT_THAT(CALL(second_, ClaimMatches, absl::StrCat("host_id: '", host, "' address: 'h:1'")),
                IsOk());
    first_.Poll();
  }
};

TEST_F(StaleAfterMatchTest, ALaterNumberDoesNotHideThePlayersOwnMatch) {
  const auto ann = first_.AwaitSeat("ann", 6);
  first_.AwaitSeat("bob");
  MoveTo("a");
  EXPECT_EQ(ann->match(), 1);
  EXPECT_EQ(second_.AwaitSeat("ann", 6)->match(), 1);
}

TEST_F(StaleAfterMatchTest, ANumberThatRecursGetsItsSeatOnceForEachTakeover) {
  const auto ann = first_.AwaitSeat("ann", 1);
  first_.AwaitSeat("bob");
  MoveTo("a");
  EXPECT_EQ(ann->match(), 1);

  const auto ann_again = first_.AwaitSeat("ann", 1);
  const auto bob_who_died = first_.AwaitSeat("bob", 1);
  EXPECT_EQ(ann_again->match(), 0);
  MoveTo("b");
  EXPECT_EQ(ann_again->match(), 1);
  EXPECT_EQ(bob_who_died->match(), 0);
  EXPECT_EQ(first_.AwaitSeat("ann", 1)->match(), 0);
}

TEST_F(RoundsTest, APlayerWhoLeftStillWaitsForAMinute) {
  first_.AwaitSeat("ann")->left = true;
  Pass(50);
  first_.AwaitSeat("bob");
  ExpectMatchAfter(6);
}

TEST_F(RoundsTest, ButNoLonger) {
  first_.AwaitSeat("ann")->left = true;
  Pass(58);
  first_.AwaitSeat("bob");
  Pass(30);
  EXPECT_EQ(Matches(), 0);
}

TEST_F(RoundsTest, TheNextBreakBeginsWhenTheLastMatchEnds) {
  first_.AwaitSeat("ann");
  first_.AwaitSeat("bob");
  Pass(30);
  ASSERT_THAT(CALL(first_, VoidMatch, "match: 1 reason: 'test'"), IsOk());
  ExpectMatchAfter(6);
}

TEST_F(RoundsTest, TheBreakBeginsAgainAfterAnAbsence) {
  first_.AwaitSeat("ann");
  first_.AwaitSeat("bob");
  StopReplicas();
  Pass(20);
  StartReplica().Poll();
  ExpectMatchAfter(6);
}

TEST_F(RoundsTest, APauseHoldsTheRoundUntilItIsLifted) {
  ASSERT_THAT(CALL(first_, HoldRounds, "paused: true"), IsOk());
  EXPECT_THAT(first_.AwaitSeat("ann")->last->waiting().reason(), HasSubstr("paused"));
  first_.AwaitSeat("bob");
  Pass(30);
  EXPECT_EQ(Matches(), 0);
  ASSERT_THAT(CALL(second_, HoldRounds, "paused: false"), IsOk());
  EXPECT_EQ(Matches(), 1);
}

TEST_F(RoundsTest, AWaitEndsWhenItsPlayerIsOutOrTheSeasonIsOver) {
  ASSERT_THAT(CALL(first_, HoldRounds, "paused: true"), IsOk());
  const auto ann = first_.AwaitSeat("ann");
  const auto bob = first_.AwaitSeat("bob");
  const auto cat = first_.AwaitSeat("cat");
  ASSERT_THAT(CALL(second_, BanPlayer, "player: 'ann'"), IsOk());
  ASSERT_THAT(
      CALL(second_, ResetToken, absl::StrCat("player: 'bob' token: '", TokenOf("new"), "'")),
      IsOk());
  first_.Poll();
  EXPECT_THAT(ann->last, IsRefusal("not_active"));
  EXPECT_THAT(bob->last, IsRefusal("unknown_token"));
  ASSERT_THAT(CALL(first_, EndSeason, ""), IsOk());
  EXPECT_THAT(cat->last, IsRefusal("ended"));
}

TEST_F(RoundsTest, NoRoundOpensBeforeTheStart) {
  ASSERT_THAT(CALL(first_, EndSeason, ""), IsOk());
  first_.CreateSeason(absl::StrCat("start: ", kStart + 20, " matches { min_players: 1 }"));
  first_.Register({"dan"});
  EXPECT_THAT(first_.AwaitSeat("dan")->last->waiting().reason(), HasSubstr("starts at"));
  Pass(19);
  EXPECT_THAT(store_->ListLeases().value(), SizeIs(0));
  Pass(1);
  EXPECT_THAT(store_->ListLeases().value(), SizeIs(1));
}

}  // namespace
}  // namespace darkforest::registry
