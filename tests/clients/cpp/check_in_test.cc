#include "clients/cpp/check_in.h"

#include "gtest/gtest.h"

namespace darkforest {
namespace {

Situation AtTime(int64_t now, int64_t start, int64_t grace) {
  constexpr int64_t kInterval = 1000;
  Situation situation{.now = absl::FromUnixSeconds(now)};
  v1::SeasonSettings& settings = *situation.season.mutable_settings();
  settings.set_start(start);
  settings.mutable_check_in()->set_interval_seconds(kInterval);
  settings.mutable_check_in()->set_grace_seconds(grace);
  situation.player.set_deadline(start + kInterval);
  situation.player.set_grace_opens_at(start + kInterval - grace);
  return situation;
}

TEST(SituationTest, ACheckInIsDueTheSecondThatGraceOpens) {
  EXPECT_TRUE(AtTime(899, 0, 100).IsEarly());
  EXPECT_EQ(AtTime(899, 0, 100).UntilCheckIn(), absl::Seconds(1));
  EXPECT_FALSE(AtTime(900, 0, 100).IsEarly());
  EXPECT_EQ(AtTime(900, 0, 100).UntilCheckIn(), absl::ZeroDuration());
}

TEST(SituationTest, WithoutGraceItIsDueShortlyBeforeTheDeadline) {
  EXPECT_EQ(AtTime(0, 0, 0).UntilCheckIn(), absl::Seconds(985));
}

TEST(SituationTest, ItIsNeverDueBeforeTheStart) {
  EXPECT_EQ(AtTime(0, 50, 2000).UntilCheckIn(), absl::Seconds(50));
}

}  // namespace
}  // namespace darkforest
