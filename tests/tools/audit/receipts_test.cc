#include <string>

#include "common/base/json.h"
#include "common/system/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/tools/audit/history.h"

namespace darkforest::audit {
namespace {

TEST(Receipts, FitAnHonestHistory) {
  const History history = HonestHistory();
  EXPECT_EQ(Audit(history.Export(), {history.Receipts()})->receipts_matched(),
            history.events.size());
}

TEST(Receipts, AloneCatchAConsistentForgery) {
  const std::string forged = HonestHistory(/*alices_luck=*/9).Export();
  EXPECT_THAT(Audit(forged), IsOk());
  EXPECT_THAT(Audit(forged, {HonestHistory().Receipts()}),
              IsRefusal("broken_receipt", "event 5, for which alice's file"));
}

TEST(Receipts, AloneCatchADroppedCheckIn) {
  registry::TestSeason game;
  game.Enter({"alice", "bob"});
  game.Rolls(1090, "alice", 1);
  game.Rolls(1091, "bob", 1);
  const History honest(game, {});
  for (const uint64_t number : {4, 5}) {
    History forged = honest;
    forged.Remove(number);
    EXPECT_THAT(Audit(forged.Export()), IsOk());
    EXPECT_THAT(Audit(forged.Export(), {honest.Receipts()}),
                IsRefusal("broken_receipt", absl::StrCat("event ", number)));
  }
}

// A season that is restored to event 2, and goes on.
History RestoredHistory(int32_t luck_since) {
  registry::TestSeason game;
  game.Enter({"alice"});
  game.At(1050).RecordRestore(/*rewound=*/false);
  game.At(1050).Settle();
  game.Rolls(1090, "alice", luck_since);
  return {game, {}};
}

TEST(Receipts, FromAStretchLostToARestoreAreReportedAsSuch) {
  registry::TestSeason lost;
  lost.Enter({"alice"});
  lost.Rolls(1010, "alice", 1);
  const auto report = Audit(RestoredHistory(1).Export(), {History(lost, {}).Receipts()});
  ASSERT_THAT(report, IsOk());
  EXPECT_EQ(report->receipts_matched(), 2);
  ASSERT_EQ(report->receipts_lost_size(), 1);
  EXPECT_EQ(report->receipts_lost(0).event(), 3);
}

TEST(Receipts, FromAfterARestoreAreNotExcusedByIt) {
  EXPECT_THAT(Audit(RestoredHistory(2).Export(), {RestoredHistory(1).Receipts()}),
              IsRefusal("broken_receipt", "event 5"));
}

TEST(Receipts, OfOtherSeasonsProveNothing) {
  const History history = HonestHistory();
  KeptReceipts kept = history.Receipts();
  for (v1::Receipt& receipt : kept.receipts) receipt.set_season(2);
  EXPECT_THAT(Audit(history.Export(), {kept}), IsRefusal("no_receipts"));
}

TEST(Receipts, OfAWipedSeasonAreCountedApartAndExcuseNoForgery) {
  History wiped = HonestHistory();
  wiped.events[0].set_time(2);
  const History history = HonestHistory();
  EXPECT_EQ(
      Audit(history.Export(), {wiped.Receipts(), history.Receipts()})->receipts_of_other_logs(),
      wiped.events.size());
  EXPECT_THAT(Audit(history.Export(), {wiped.Receipts()}), IsRefusal("no_receipts", "replaced"));
}

TEST(Receipts, AreReadFromEveryFileUnderAFolder) {
  std::string folder = testing::TempDir() + "receipts-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  EXPECT_THAT(ReadReceipts(folder), IsRefusal("no_receipts"));
  ASSERT_THAT(CreateFolder(folder + "/season-1"), IsOk());
  const std::string file = folder + "/season-1/receipts.jsonl";
  const std::string line = ToJson(HonestHistory().Receipts().receipts[0]);
  ASSERT_THAT(WriteFile(file, absl::StrCat(line, "\r\n\n", line)), IsOk());
  EXPECT_EQ(ReadReceipts(folder)->at(0).receipts.size(), 2);
  ASSERT_THAT(WriteFile(file, line + "\n{"), IsOk());
  EXPECT_THAT(ReadReceipts(folder), IsRefusal("invalid_json", "receipts.jsonl:2"));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace darkforest::audit
