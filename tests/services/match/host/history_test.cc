#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/services/match/host/host_fixture.h"

namespace darkforest::host {
namespace {

constexpr char kAllHistory[] = "match: 1 resend_history: true";

class History : public HostFixture {
 protected:
  // Leaves a new host with a match of five pages of ticks, to which nobody has come back yet.
  const Row& TakeOverLongMatch(const std::vector<std::string>& players,
                               const std::vector<std::string>& house_bots = {}) {
    const Row& row =
        Open("ticks: 400 player { armor: 999 } items { foil { percent: 0 } }", players, house_bots);
    Run(kWaitToJoin + (kStored + 0.5) * kTick);
    Crash();
    EXPECT_THAT(row.ticks, SizeIs(kStored));
    scheduler_.jobs_run_aside = 0;
    return row;
  }

  static constexpr int kPages = 5;
  static constexpr int kStored = kPages * TrailingCopy::kTicksPerJob;
};

std::vector<std::string> ViewsHeard(const Bot& bot) {
  std::vector<std::string> views;
  const auto add = [&](v1::View view) {
    view.clear_answer_within_ms();
    views.push_back(view.ShortDebugString());
  };
  for (const v1::PlayResponse& message : bot.heard) {
    for (const v1::View& view : message.history().views()) add(view);
    if (message.has_view()) add(message.view());
  }
  return views;
}

TEST_F(History, RepeatsTheViewsThatWereSentWithNoGapThoughTheMatchGoesOn) {
  Open("", {"ann"}, {"wanderer"});
  Bot& first = Dial("ann");
  AlwaysAnswer(first, "tl");
  Run(100.5 * kTick);
  scheduler_.aside_takes = 0.7 * kTick;
  Bot& second = Join("ann", "match: 1 resend_history: true");
  Run(5 * kTick);

  std::vector<std::string> resent = ViewsHeard(second);
  ASSERT_THAT(resent, SizeIs(106));
  for (size_t tick = 0; tick < resent.size(); ++tick) {
    EXPECT_EQ(TextProto<v1::View>(resent[tick]).tick(), tick);
  }
  resent.resize(101);
  EXPECT_EQ(resent, ViewsHeard(first));
  EXPECT_EQ(Story(second).back(), "view 105");
}

TEST_F(History, GoesNoFasterThanItIsRead) {
  Open("", {"ann"});
  Run(500 * kTick);
  Bot& ann = Dial("ann", "match: 1 resend_history: true");
  ann.StopReading();
  Run(5 * kTick);
  EXPECT_EQ(ann.unsent(), kMostUnsentPages);
  ann.ResumeReading();
  Run(kMoment);
  EXPECT_TRUE(ann.heard.back().has_view());
}

TEST_F(History, StartsAtTheTickThatTheBotLacks) {
  Open("", {"ann"});
  Bot& first = Dial("ann");
  Run(100.5 * kTick);
  const std::vector<std::string> all = ViewsHeard(first);
  EXPECT_EQ(ViewsHeard(Join("ann", absl::StrCat(kAllHistory, " history_from_tick: 70"))),
            std::vector(all.begin() + 70, all.end()));

  scheduler_.jobs_run_aside = 0;
  for (const uint32_t tick : {100U, 101U, 4'000'000'000U}) {
    EXPECT_THAT(Story(Join("ann", absl::StrCat(kAllHistory, " history_from_tick: ", tick))),
                ElementsAre("seated", "view 100"));
  }
  EXPECT_EQ(scheduler_.jobs_run_aside, 0);
}

TEST_F(History, ATakeoverRerunsTheMatchOnceForAllAndNobodyMissesATick) {
  const std::vector<std::string> players = {"ann", "bob", "cat", "dan"};
  const Row& row = TakeOverLongMatch(players);
  scheduler_.aside_takes = kTick;
  std::vector<Bot*> bots;
  for (const std::string& name : players) {
    AlwaysAnswer(*bots.emplace_back(&Dial(name, kAllHistory)), "tl");
    Run(0.4 * kTick);
  }
  Run((kPages + 1) * kTick);

  EXPECT_EQ(scheduler_.jobs_run_aside, kPages);
  ASSERT_THAT(row.ticks, SizeIs(kStored + 1));
  EXPECT_THAT(row.ticks.back().seats(), SizeIs(players.size()));
  for (const Bot* bot : bots) EXPECT_THAT(ViewsHeard(*bot), SizeIs(kStored + 2));
}

TEST_F(History, HouseBotsMissNoTickAfterATakeover) {
  const Row& row = Open("", {}, {"wanderer"});
  Run(2.5 * kTick);
  scheduler_.aside_takes = 3 * kTick;
  Crash();
  const size_t stored = row.ticks.size();
  Run(15 * kTick);
  EXPECT_THAT(row.ticks.at(stored).seats(), SizeIs(1));
}

TEST_F(History, ABotThatDoesNotReadCostsNobodyATickAndHoldsUpATakeoverOnlySoLong) {
  const Row& row = TakeOverLongMatch({"ann", "bob"});
  Bot& ann = Dial("ann", kAllHistory);
  AlwaysAnswer(ann, "tl");
  Bot& bob = Dial("bob", kAllHistory);
  bob.StopReading();
  Run(kWaitToCatchUp + 1.5 * kTick);
  EXPECT_THAT(row.ticks.at(kStored).seats(), ElementsAre(0));
  EXPECT_EQ(bob.unsent(), kMostUnsentPages);

  bob.ResumeReading();
  Run(kMoment);
  EXPECT_THAT(ViewsHeard(bob), SizeIs(kStored + 2));
}

TEST_F(History, ATakeoverDoesNotWaitForAReaderWhoHasLeft) {
  TakeOverLongMatch({"ann", "bob"});
  Bot& ann = Dial("ann", kAllHistory);
  Bot& bob = Dial("bob", kAllHistory);
  bob.StopReading();
  Run(kMoment);
  bob.HangUp();
  Run(kMoment);
  EXPECT_TRUE(ann.heard.back().has_view());
}

TEST_F(History, ABotThatDoesNotReadCannotHoldUpTheStartOfAMatch) {
  Open();
  Dial("bob", kAllHistory).StopReading();
  EXPECT_THAT(Story(Join("ann")), ElementsAre("seated", "view 0"));
}

}  // namespace
}  // namespace darkforest::host
