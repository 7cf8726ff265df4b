#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/tools/audit/history.h"

namespace darkforest::audit {
namespace {

// Alice's second version and bob's first play a match, which `keep_replays` then prunes.
History LadderHistory() {
  registry::TestSeason game(absl::StrCat(
      "mode: MODE_ARENA_ONLY bots: BOTS_SUBMITTED keep_replays_seconds: 60 ", kShortMatches));
  game.Enter({"alice", "bob"});
  game.PassVersion(10, 2_p, 1);
  game.PassVersion(20, 1_p, 1);
  game.PassVersion(30, 1_p, 2);
  PlayRealMatch(game, 1000, {1_p, 2_p});
  DF_CHECK(PruneReplays(game.At(1100), TextProto<v1::PruneReplaysRequest>("before: 1040")).ok());
  return {game, {}};
}

class LadderAudit : public testing::Test {
 protected:
  absl::StatusOr<v1::AuditReport> Report() const { return Audit(history_.Export()); }
  v1::Seat& AlicesSeat() {
    return *history_.First(v1::Event::kMatchOpened).mutable_match_opened()->mutable_seats(0);
  }

  History history_ = LadderHistory();
};

TEST_F(LadderAudit, ListsOnlyPruningThatTheSettingsDoNotExplain) {
  EXPECT_THAT(Report().value().unproved(), testing::IsEmpty());
  history_.events.back().mutable_replays_pruned()->set_before(1041);
  EXPECT_THAT(Report().value().unproved(), testing::SizeIs(1));
}

TEST_F(LadderAudit, CatchesASeatThatAnotherVersionHeld) {
  for (const uint32_t version : {0, 1}) {
    AlicesSeat().set_version(version);
    EXPECT_THAT(Report(), IsRefusal("wrong_event", "version"));
  }
}

TEST_F(LadderAudit, CatchesAFailedVersionThatPlayed) {
  history_.First(v1::Event::kVersionChecked).mutable_version_checked()->set_passed(false);
  EXPECT_THAT(Report(), IsRefusal("wrong_event", "bad_seating"));
}

TEST_F(LadderAudit, CatchesAVersionSubmittedAfterTheClose) {
  v1::SeasonCreated& created = *history_.events[0].mutable_season_created();
  created.mutable_settings()->mutable_submissions()->set_close(30);
  EXPECT_THAT(Report(), IsRefusal("wrong_event", "submissions_closed"));
}

}  // namespace
}  // namespace darkforest::audit
