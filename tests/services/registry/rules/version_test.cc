#include "common/game/settings.h"
#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

constexpr char kQuickAndSequenced[] = "check_in { sequencer: true grace_seconds: 1 }";

TEST(RulesVersion, ASeasonKeepsTheRangesThatItWasCreatedUnder) {
  CheckedSeason old(kQuickAndSequenced, /*rules_version=*/1);
  EXPECT_THAT(old.Update(5, "check_in { grace_seconds: 2 }"), IsOk());

  CheckedSeason fresh;
  EXPECT_EQ(fresh.season().rules_version(), kRulesVersion);
  EXPECT_THAT(fresh.Update(5, kQuickAndSequenced), IsRefusal("invalid_setting", "at least 10s"));
}

TEST(RulesVersion, ASilenceOfHalfOfGraceIsAnOutageFromVersion2On) {
  for (const uint32_t version : {1, 2}) {
    CheckedSeason game("check_in { sequencer: true grace_seconds: 20 }", version);
    game.Enter({"alice"});
    ASSERT_THAT(game.Speak(1009), IsOk());
    ASSERT_THAT(game.Speak(1019), IsOk());
    EXPECT_EQ(game.Show(1019, "alice").deadline(), version == 1 ? 1100 : 1110);
  }
}

TEST(RulesVersion, WhatALaterReleaseWritesIsTooNewRatherThanDamaged) {
  CheckedSeason game;
  const auto add_unknown_field = [](google::protobuf::Message& message) {
    message.GetReflection()->MutableUnknownFields(&message)->AddLengthDelimited(999, "");
  };
  auto new_kind = TextProto<v1::Event>("number: 2 time: 1");
  v1::Event new_setting = new_kind;
  add_unknown_field(new_kind);
  add_unknown_field(*new_setting.mutable_settings_changed()->mutable_changes()->mutable_matches());
  Season season = game.season();
  for (const v1::Event& event : {new_kind, new_setting}) {
    EXPECT_THAT(season.Apply(event, {}), IsRefusal("too_old", "event 2"));
  }
  EXPECT_TRUE(SnapshotOf(season) == SnapshotOf(game.season()));

  v1::Event new_rules = game.log().front().event;
  new_rules.mutable_season_created()->set_rules_version(kRulesVersion + 1);
  EXPECT_THAT(Season().Apply(new_rules, {}), IsRefusal("too_old"));
  EXPECT_THAT(audit::Auditor().CheckEvent(new_rules.SerializeAsString()), IsRefusal("too_old"));
}

TEST(RulesVersion, MissedTicksAreLoggedFromVersion2On) {
  for (const uint32_t version : {1, 2}) {
    CheckedSeason game("", version);
    game.Enter({"alice", "bob"});
    ASSERT_THAT(OpenRound(game.At(1000), {{1_p, 2_p}}), IsOk());
    const auto result = TextProto<v1::MatchResult>("ticks: 9 seats {} seats {}");
    ASSERT_THAT(ScoreMatch(game.At(1001), 1, result, {}, {0, 4}), IsOk());
    EXPECT_EQ(game.last().match_scored().missed_ticks_size(), version == 1 ? 0 : 2);
  }
}

}  // namespace
}  // namespace darkforest::registry
