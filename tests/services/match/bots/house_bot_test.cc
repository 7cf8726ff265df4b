#include "services/match/bots/house_bot.h"

#include <memory>
#include <string>
#include <vector>

#include "common/base/random.h"
#include "common/game/settings.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/match/bots/map_memory.h"
#include "services/match/bots/navigator.h"
#include "tests/support/drawn_match.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

std::unique_ptr<HouseBot> BotFor(const Match& match, absl::string_view name, SeatNumber seat = {}) {
  return MakeHouseBot(name, match.rules(), SeedFromNumber(1), seat).value();
}

// Lets the bot play seat 0 while the others stand still, and gives its chains.
std::vector<std::string> LetPlay(absl::string_view name, Match& match, int ticks) {
  const std::unique_ptr<HouseBot> bot = BotFor(match, name);
  std::vector<std::string> chains;
  for (int i = 0; i < ticks && match.alive(SeatOf('a')); ++i) {
    const Move move = {SeatOf('a'), bot->Act(match.ViewOf(SeatOf('a')))};
    match.Step({}, {move});
    chains.push_back(move.chain.ToText());
  }
  return chains;
}

TEST(HouseBotTest, AnUnknownNameIsRefusedWithTheKnownOnes) {
  EXPECT_THAT(CheckHouseBotName("sniper"), IsRefusal("unknown_bot", "idle, wanderer"));
}

TEST(HouseBotTest, EveryBotSendsValidChainsAndNeverDrownsUnderAnySettings) {
  for (const char* settings : {"", "max_steps: 1", "max_steps: 3", "player { sight: 0 }",
                               "items { sophon { count: 100 } foil { percent: 100 period: 2 } }"}) {
    const MatchSetup setup =
        MatchSetup::Compile(TextProto<v1::MatchSettings>(settings), 10).value();
    Match match(setup, SeedFromNumber(1));
    BySeat<std::unique_ptr<HouseBot>> bots(match.seats());
    for (const SeatNumber seat : FirstSeats(bots.size())) {
      bots[seat] = BotFor(match, kHouseBotNames[seat.value() % kHouseBotNames.size()], seat);
    }
    for (std::vector<Move> moves; match.tick() < TickNumber(80); moves.clear()) {
      for (const SeatNumber seat : FirstSeats(bots.size())) {
        if (!match.alive(seat)) continue;
        moves.push_back({seat, bots[seat]->Act(match.ViewOf(seat))});
        ASSERT_THAT(Chain::Parse(moves.back().chain.ToText(), match.rules().max_steps), IsOk());
      }
      match.Step({}, moves);
      for (const Death& death : match.events().deaths) {
        EXPECT_THAT(death.cause,
                    testing::Not(testing::AnyOf(v1::DEATH_CAUSE_WATER, v1::DEATH_CAUSE_VOID)));
      }
    }
  }
}

TEST(IdleTest, AnswersWithoutMoving) {
  DrawnMatch match({"aF"});
  EXPECT_THAT(LetPlay("idle", match, 2), ElementsAre("tr", "tr"));
}

TEST(WandererTest, TakesWhatItSeesAndNeverAttacks) {
  // clang-format off
  DrawnMatch match({"..U.",
                    "aF..",
                    "b..."});
  // clang-format on
  EXPECT_THAT(LetPlay("wanderer", match, 3), ElementsAre("w", "w", "tu;w"));
  EXPECT_THAT(LetPlay("wanderer", match, 100),
              testing::Each(testing::Not(testing::HasSubstr("s"))));
  EXPECT_EQ(match['a'].bag, "FU");
}

TEST(GunnerTest, FiresItsBestGunOnSightButNotThroughTrees) {
  DrawnMatch match({"aUK......b"}, "player { sight: 7 }");
  EXPECT_THAT(LetPlay("gunner", match, 3), ElementsAre("w", "w", "s1"));
  DrawnMatch hidden({"aU.Tb"});
  LetPlay("gunner", hidden, 50);
  EXPECT_EQ(hidden['b'].hp, 100);
}

// clang-format off
TEST(GathererTest, FindsItsWayToEveryFlagAndThenHides) {
  DrawnMatch match({"a..T.....F",
                    "...T.WWWWW",
                    "...T......",
                    "WW.TTTTT..",
                    "F........T",
                    "......T..."});
  LetPlay("gatherer", match, 100);
  EXPECT_EQ(match.score(SeatOf('a')), 2);
  EXPECT_EQ(match.Drawn()[1], "...TaWWWWW") << "it can be seen there from only two cells";
}

TEST(GathererTest, SettlesForTheNextBestShelterIfTheBestAreTaken) {
  DrawnMatch match({"a....",
                    ".....",
                    "TbTcT"});
  const std::vector<std::string> chains = LetPlay("gatherer", match, 200);
  EXPECT_THAT(std::vector(chains.begin() + 50, chains.end()),
              testing::Each(testing::Not(testing::HasSubstr("w"))));
}

TEST(HunterTest, StepsInAndShootsThenShootsAndDodges) {
  DrawnMatch match({"aU.....",
                    "......b"});
  match.Play({"a w"});
  EXPECT_THAT(LetPlay("hunter", match, 2), ElementsAre("td;w;tr;s0", "s0;tu;w;tr"));
  EXPECT_EQ(match['b'].hp, 60);
}
// clang-format on

TEST(HunterTest, KillsAPlayerThatItNeverSees) {
  DrawnMatch match({"aUTb"});
  LetPlay("hunter", match, 30);
  EXPECT_FALSE(match.alive(SeatOf('b')));
}

class MapMemoryTest : public testing::Test {
 protected:
  void PlayAndObserve(DrawnMatch& match, const std::vector<std::string>& chains) {
    map_.Observe(match.ViewOf(SeatOf('a')));
    match.Play(chains);
    map_.Observe(match.ViewOf(SeatOf('a')));
  }

  bots::MapMemory map_;
};

TEST_F(MapMemoryTest, CountsAWalkOnceThoughItsViewIsRepeated) {
  DrawnMatch match({"a..F"});
  PlayAndObserve(match, {"a w"});
  PlayAndObserve(match, {"a w;tl"});
  EXPECT_EQ(map_.here(), (Position{0, 2}));
  EXPECT_EQ(map_.at({0, 3}).letter, kFlag);
}

TEST_F(MapMemoryTest, NoticesThatAWalkWasBlocked) {
  DrawnMatch match({"a.b.T"});
  PlayAndObserve(match, {"b tl;w", "a w"});
  EXPECT_EQ(map_.here(), (Position{0, 0}));
}

TEST_F(MapMemoryTest, TellsThatFromComingFaceToFace) {
  DrawnMatch match({"a.b.T"});
  PlayAndObserve(match, {"a w"});
  EXPECT_EQ(map_.here(), (Position{0, 1}));
}

TEST_F(MapMemoryTest, BeginsAgainAfterMissingViews) {
  DrawnMatch match({"a...W.T"});
  map_.Observe(match.ViewOf(SeatOf('a')));
  match.Repeat(3, {"a w"});
  map_.Observe(match.ViewOf(SeatOf('a')));
  EXPECT_EQ(map_.at(map_.here().Towards(Direction::kRight)).letter, kWater);
  EXPECT_EQ(map_.at(map_.here().Towards(Direction::kRight, 4)).letter, bots::kUnseen);
}

TEST_F(MapMemoryTest, KeepsItsMapAsItGrows) {
  DrawnMatch match({std::string(60, '.') + "aF"});
  for (int i = 0; i < 50; ++i) PlayAndObserve(match, {"a tl;w"});
  EXPECT_EQ(map_.here(), (Position{0, -50}));
  EXPECT_EQ(map_.at({0, 1}).letter, kFlag);
}

class NavigatorTest : public testing::Test {
 protected:
  // Takes a step towards the flags, and gives how many cells it had to judge.
  int Step(DrawnMatch& match) {
    const View view = match.ViewOf(SeatOf('a'));
    map_.Observe(view);
    int judged = 0;
    const bots::Route route = navigator_.Find(map_, view, [&](Position cell) {
      ++judged;
      return map_.at(cell).letter == kFlag ? 1.0F : map_.at(cell).letter == kUsp ? 0.1F : 0;
    });
    match.Step({}, {Move{SeatOf('a'), Chain().Turn(route.first.value()).Walk()}});
    return judged;
  }

  bots::MapMemory map_;
  bots::Navigator navigator_;
};

TEST_F(NavigatorTest, SearchesOnceForAWholePath) {
  DrawnMatch match({"a....F"});
  EXPECT_GT(Step(match), 1);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(Step(match), 1);
  EXPECT_EQ(match.score(SeatOf('a')), 1);
}

// clang-format off
TEST_F(NavigatorTest, LeavesItsPathForABetterGoalThatComesIntoView) {
  DrawnMatch match({"a.....U",
                    "T..F..."});
  for (int i = 0; i < 4; ++i) Step(match);
  EXPECT_EQ(match['a'].bag, "F");
}

TEST_F(NavigatorTest, GoesRoundAPlayerOnItsPath) {
  DrawnMatch match({"a.b.F",
                    "....."});
  for (int i = 0; i < 6; ++i) Step(match);
  EXPECT_EQ(match.score(SeatOf('a')), 1);
}
// clang-format on

}  // namespace
}  // namespace darkforest
