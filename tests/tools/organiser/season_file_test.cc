#include "tools/organiser/season_file.h"

#include "absl/strings/str_replace.h"
#include "common/game/settings.h"
#include "common/system/files.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tools/organiser/season_template.h"

namespace darkforest {
namespace {

const absl::Time kNow = absl::FromUnixSeconds(1'800'000'000);

absl::StatusOr<GivenSettings> Given(const std::string& text) {
  return ParseGivenSettings(text, testing::TempDir(), kNow);
}

std::string SettingsOf(const std::string& text) {
  const absl::StatusOr<GivenSettings> given = Given(text);
  return given.ok() ? given->settings.DebugString() : given.status().ToString();
}

TEST(SeasonFile, KeysAreFieldsWithoutTheirUnits) {
  const v1::SeasonSettings settings = Given(R"(
    start = "+10m"
    mode = "last_standing"
    [check_in]
    early_cap = "4d"
    grace = 0
    [matches]
    tick = "1s"
    lockstep = true
    fill_with = ["gunner", "hunter"]
    [matches.items.awp]
    range = 12
  )")
                                          ->settings;
  EXPECT_EQ(settings.start(), 1'800'000'600);
  EXPECT_EQ(settings.mode(), v1::MODE_LAST_STANDING);
  EXPECT_EQ(settings.check_in().early_cap_seconds(), 345'600);
  EXPECT_TRUE(settings.check_in().has_grace_seconds());
  EXPECT_EQ(settings.matches().tick_ms(), 1000);
  EXPECT_TRUE(settings.matches().lockstep());
  EXPECT_THAT(settings.matches().fill_with(), testing::ElementsAre("gunner", "hunter"));
  EXPECT_EQ(settings.matches().items().awp().range(), 12);
  EXPECT_FALSE(settings.has_reward());
}

TEST(SeasonFile, ReadsAsPeopleTypeIt) {
  EXPECT_EQ(SettingsOf("\uFEFFMode = 'Arena-Only'\r\nREWARD = '2'\r\n[Check-In]\r\n"
                       "interval = '1 Day'\r\nsequencer = 'yes'\r\nprecision = 1e6\r\n"),
            SettingsOf("mode = 'arena_only'\nreward = 2\n[check_in]\ninterval = '24h'\n"
                       "sequencer = true\nprecision = 1_000_000\n"));
}

TEST(SeasonFile, ReadsTextFromAWebPageAndAnyLineEnding) {
  EXPECT_EQ(SettingsOf("reward\u00A0=\u00A02\r[check_in]\rinterval = '1\u00A0day'\r"),
            SettingsOf("reward = 2\n[check_in]\ninterval = '24h'\n"));
}

TEST(SeasonFile, AStartMayBeSpeltInManyWays) {
  for (const std::string start :
       {"2027-03-01T09:00:00+08:00", "2027-03-01 01:00:00Z", "'2027-03-01T09:00+08:00'",
        "'2027/3/1 9:00 +0800'", "'2027-03-01 01:00 UTC'", "'2027-03-01 09:00 UTC+08'"}) {
    EXPECT_EQ(SettingsOf("start = " + start), SettingsOf("start = 2027-03-01T01:00:00Z")) << start;
  }
  EXPECT_EQ(Given("start = 2027-03-01T01:00:00Z")->settings.start(), 1'803'862'800);
}

TEST(SeasonFile, AnAmbiguousValueIsRefused) {
  for (const std::string start : {"2027-03-01T09:00:00", "2027-03-01", "'01/03/2027 09:00 UTC'"}) {
    EXPECT_THAT(Given("start = " + start), IsRefusal("invalid_setting", "offset from UTC"))
        << start;
  }
  EXPECT_THAT(Given("[matches]\ntick = 500"),
              IsRefusal("invalid_duration", "line 2: matches.tick"));
  EXPECT_THAT(Given("reward = '1,000'"), IsRefusal("invalid_setting", "not a whole number"));
  EXPECT_THAT(Given("reward = 1.000"), IsRefusal("invalid_setting", "decimals or thousands"));
  EXPECT_EQ(SettingsOf("reward = 12.0 # whole\n"), SettingsOf("reward = 12"));
  EXPECT_THAT(Given("reward = 1\nReward = 2"), IsRefusal("invalid_setting", "given twice"));
}

TEST(SeasonFile, AMistakeIsNamedWithItsLine) {
  EXPECT_THAT(Given("\n[check_in]\nintervall = '1h'"),
              IsRefusal("invalid_setting", "line 3: check_in.intervall: there is no such key"));
  EXPECT_THAT(Given("mode = 'endless'"), IsRefusal("invalid_setting", "last_standing, forever"));
  EXPECT_THAT(Given("[matches]\ntick = 1s"), IsRefusal("invalid_setting", "line 2, column"));
  EXPECT_THAT(Given("[matches]\nticks = -1"), IsRefusal("invalid_setting", "negative"));
  EXPECT_THAT(Given("[check_in]\ngrace = '1.5s'"), IsRefusal("invalid_setting", "multiple of 1s"));
}

TEST(SeasonFile, ItsMapIsReadFromBesideIt) {
  ASSERT_THAT(WriteFile(testing::TempDir() + "darkforest-glade.txt", "gt\r\ngg\r\n"), IsOk());
  EXPECT_EQ(Given("matches.map = 'darkforest-glade.txt'")->settings.matches().map(),
            "0000\n0GT0\n0GG0\n0000\n");
  EXPECT_THAT(SettingsOf("matches.map = 'no-such-map.txt'"), testing::HasSubstr("no-such-map.txt"));
}

TEST(SeasonFile, ATemplateReadsBackAsItsSettings) {
  for (const v1::SeasonSettings& settings :
       {AdriftTemplate(kNow), CtfTemplate(kNow), LadderTemplate(kNow)}) {
    const absl::StatusOr<GivenSettings> given = Given(FormatSeasonFile(settings, kNow));
    ASSERT_THAT(given, IsOk());
    EXPECT_TRUE(given->start_is_relative);
    EXPECT_EQ(CompleteSettings(given->settings)->DebugString(), settings.DebugString());
  }
}

TEST(SeasonFile, ATemplatesCommentedOutKeysWorkWhenPutIn) {
  v1::SeasonSettings ladder = LadderTemplate(kNow);
  ladder.set_end(ladder.start() + 86400);
  const absl::StatusOr<GivenSettings> given = Given(absl::StrReplaceAll(
      FormatSeasonFile(ladder, kNow),
      {{"# freeze =", "freeze ="}, {"# rounds =", "rounds ="}, {"# close =", "close ="}}));
  ASSERT_THAT(given, IsOk());
  const absl::StatusOr<v1::SeasonSettings> settings = CompleteSettings(given->settings);
  ASSERT_THAT(settings, IsOk());
  EXPECT_TRUE(settings->has_freeze_seconds() && settings->has_rounds() &&
              settings->submissions().has_close());
}

TEST(SeasonFile, OneKeyCanBeAssigned) {
  v1::SeasonSettings settings;
  EXPECT_THAT(AssignSetting("matches.items.flag.count=40", kNow, settings), IsOk());
  EXPECT_EQ(settings.matches().items().flag().count(), 40);
  EXPECT_THAT(AssignSetting("reward.x=1", kNow, settings), IsRefusal("invalid_setting", "no such"));
  EXPECT_THAT(AssignSetting("reward", kNow, settings), IsRefusal("invalid_setting", "KEY=VALUE"));
}

}  // namespace
}  // namespace darkforest
