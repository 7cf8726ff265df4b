#include "tools/compare/tournament.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

using Entrant = v1::TournamentReport::Entrant;
using testing::ElementsAre;
using testing::HasSubstr;

class TournamentTest : public testing::Test {
 protected:
  TournamentTest() { simulation_.settings.set_ticks(60); }

  absl::StatusOr<v1::TournamentReport> Play(std::vector<std::string> bots, uint32_t seats) {
    simulation_.lineup = std::move(bots);
    return PlayTournament(simulation_, seats, [this](const SimulatedMatch& match, uint32_t) {
      sizes_.insert(match.plan.lineup.size());
    });
  }

  Simulation simulation_ = {.matches = 30};
  std::set<size_t> sizes_;
};

TEST_F(TournamentTest, RanksMoreBotsThanSeatsWhateverTheThreads) {
  const std::vector<std::string> field = {"idle", "wanderer", "idle",    "wanderer",
                                          "idle", "wanderer", "wanderer"};
  simulation_.threads = 1;
  const v1::TournamentReport report = Play(field, 4).value();
  EXPECT_THAT(sizes_, ElementsAre(3, 4));
  EXPECT_EQ(report.matches(), 60);
  for (int place = 0; place < report.bots_size(); ++place) {
    EXPECT_EQ(report.bots(place).name(), place < 4 ? "wanderer" : "idle");
    EXPECT_EQ(report.bots(place).matches(), 30);
  }
  EXPECT_EQ(report.bots(0).rank(), 1);

  simulation_.threads = 3;
  EXPECT_EQ(Play(field, 4)->DebugString(), report.DebugString());
}

TEST_F(TournamentTest, NobodyPlaysAlone) {
  ASSERT_TRUE(Play({"wanderer", "wanderer", "wanderer"}, 2).ok());
  EXPECT_THAT(sizes_, ElementsAre(2));
}

TEST_F(TournamentTest, BotsThatNoMatchRatedHaveNoRank) {
  EXPECT_EQ(Play({"idle", "idle"}, 2)->bots(0).rank(), 0);
}

TEST_F(TournamentTest, ABotThatCrashesPlaysEveryRoundAndIsReported) {
  simulation_.matches = 5;
  const Entrant bot = Play({"pipe:echo oops >&2; exit 3", "wanderer"}, 2)->bots(1);
  EXPECT_EQ(bot.failures(), 5);
  EXPECT_EQ(bot.rank(), 0);
  EXPECT_THAT(bot.first_failure(), testing::AllOf(HasSubstr("status 3"), HasSubstr("--only 1")));
}

TEST_F(TournamentTest, ABotThatKeepsHangingIsWithdrawnAndTheRestPlayOn) {
  simulation_.programs.patience = absl::Milliseconds(50);
  const v1::TournamentReport report = Play({"pipe:sleep 600", "wanderer", "idle"}, 3).value();
  EXPECT_EQ(report.rounds(), 30);
  const Entrant& bot = report.bots(2);
  EXPECT_TRUE(bot.withdrawn());
  EXPECT_EQ(bot.matches(), kHangsToWithdraw);
  EXPECT_EQ(bot.rank(), 0);
}

TEST_F(TournamentTest, NeedsTwoBotsThatCanPlay) {
  const absl::Status status = Play({"wanderer", "no/such/folder"}, 2).status();
  EXPECT_EQ(ReasonOf(status), "too_few_bots");
  EXPECT_THAT(std::string(status.message()), HasSubstr("no/such/folder"));
}

}  // namespace
}  // namespace darkforest
