#include "tools/forecast/forecast.h"

#include <algorithm>
#include <string>
#include <vector>

#include "common/game/settings.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_season.h"

namespace darkforest {
namespace {

constexpr double kDaySeconds = 86400;

v1::SeasonSettings SettingsWith(const std::string& text = "mode: MODE_LAST_STANDING") {
  return CompleteSettings(TextProto<v1::SeasonSettings>("name: 'x' start: 1 " + text)).value();
}

v1::Forecast QuickForecast(const v1::SeasonSettings& settings, uint32_t players) {
  return ForecastSeason(settings, players, ForecastEffort::kQuick).value();
}

// How long a real season of punctual players lasts.
int64_t PlayRealSeason(registry::TestSeason& game, int players, Random& random) {
  for (int i = 0; i < players; ++i) game.Enter({absl::StrCat(i)});
  const registry::Season& season = game.season();
  while (!season.ended()) {
    const auto [deadline, player] = *season.roster().FirstDeadline();
    v1::CheckInRequest request;
    request.set_nonce(season.roster()[player].nonce);
    request.set_entropy(AsString(random.NextBytes32()));
    const int64_t grace_opens = deadline.value() - season.settings().check_in().grace_seconds();
    EXPECT_THAT(CheckIn(game.At(grace_opens), player, request), IsOk());
  }
  return season.facts().ended_at() - season.settings().start();
}

TEST(Forecast, FiveThousandPlayersUnderTheDefaultsTakeOverAYear) {
  const v1::Forecast forecast = QuickForecast(SettingsWith(), 5000);
  // A check-in adds a day on average, and ln(5000 / 1.68) / -ln(0.98) is 396.
  EXPECT_NEAR(forecast.likely_seconds() / kDaySeconds, 396, 20);
  EXPECT_LT(forecast.short_seconds(), forecast.likely_seconds());
  EXPECT_GT(forecast.long_seconds(), forecast.likely_seconds());
  EXPECT_EQ(forecast.survivors(0).players(), 5000);
  EXPECT_EQ(forecast.survivors(36).after_seconds(), 36 * kDaySeconds);
  EXPECT_NEAR(forecast.survivors(36).players(), 2500, 300);
  EXPECT_THAT(SummariseForecast(forecast), testing::ContainsRegex("after about [34].. days"));
}

TEST(Forecast, AgreesWithSeasonsPlayedForReal) {
  const std::string settings =
      "mode: MODE_LAST_STANDING check_in { disqualification_chance: 200000 }";
  Random random(SeedFromNumber(1));
  std::vector<int64_t> lengths;
  for (int i = 0; i < 101; ++i) {
    registry::TestSeason game(settings);
    lengths.push_back(PlayRealSeason(game, 20, random));
  }
  std::ranges::sort(lengths);
  const v1::Forecast forecast =
      QuickForecast(registry::TestSeason(settings).season().settings(), 20);
  EXPECT_NEAR(forecast.likely_seconds(), lengths[50], 0.1 * lengths[50]);
}

TEST(Forecast, SaysWhenASeasonDoesNotEnd) {
  const v1::Forecast forecast = QuickForecast(
      SettingsWith("mode: MODE_LAST_STANDING check_in { disqualification_chance: 0 }"), 50);
  EXPECT_EQ(forecast.likely_seconds(), 0);
  EXPECT_THAT(SummariseForecast(forecast), testing::HasSubstr("about 50 are still in"));
}

TEST(Forecast, RefusesWhatItCannotForecast) {
  EXPECT_THAT(ForecastSeason(SettingsWith("mode: MODE_ARENA_ONLY"), 5, ForecastEffort::kQuick),
              IsRefusal("no_check_ins"));
  EXPECT_THAT(ForecastSeason(SettingsWith(), 1, ForecastEffort::kQuick),
              IsRefusal("invalid_players"));
  EXPECT_THAT(FitToLength(SettingsWith(), 50, absl::Seconds(30)), IsRefusal("invalid_length"));
}

TEST(FitToLength, FindsValidSettingsThatLastAboutThatLong) {
  const auto fitted = FitToLength(SettingsWith(), 5000, absl::Hours(7 * 24));
  ASSERT_THAT(fitted, IsOk());
  EXPECT_THAT(CompleteSettings(*fitted), IsOk());
  EXPECT_EQ(fitted->check_in().interval_seconds(), 8 * 3600);
  EXPECT_NEAR(QuickForecast(*fitted, 5000).likely_seconds() / kDaySeconds, 7, 0.35);
}

}  // namespace
}  // namespace darkforest
