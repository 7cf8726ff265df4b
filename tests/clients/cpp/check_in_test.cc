#include "clients/cpp/check_in.h"

#include "common/core/roll.h"
#include "common/core/settings.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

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

class VerifyCheckInTest : public testing::Test {
 protected:
  VerifyCheckInTest() {
    player_.set_address(FormatAddress(kAddress));
    player_.set_commitment(AsString(Commitment(kSecret)));
    request_.set_nonce(4);
    request_.set_entropy(AsString(kEntropy));
  }

  // A roll that follows from what it reveals.
  static v1::CheckedIn RollOf(const Bytes32& secret, const Bytes32& entropy, uint64_t nonce) {
    v1::CheckedIn roll;
    roll.set_nonce(nonce);
    roll.set_secret(AsString(secret));
    roll.set_entropy(AsString(entropy));
    roll.set_sequencer_value(AsString(Bytes32()));
    roll.set_outcome(
        Roll(MixRandom(secret, entropy, {}), nonce, kAddress, DefaultSettings().check_in()));
    return roll;
  }

  absl::Status Verify(const v1::CheckedIn& roll) const {
    return VerifyCheckIn(request_, roll, player_, DefaultSettings());
  }

  static constexpr Address kAddress = {1};
  static constexpr Bytes32 kSecret = {2};
  static constexpr Bytes32 kEntropy = {3};
  static constexpr Bytes32 kOther = {4};

  v1::Player player_;
  v1::CheckInRequest request_;
};

TEST_F(VerifyCheckInTest, ARegistryCannotChooseAnyInputOfTheRoll) {
  EXPECT_THAT(Verify(RollOf(kSecret, kEntropy, 4)), IsOk());
  EXPECT_THAT(Verify(RollOf(kOther, kEntropy, 4)), IsRefusal("bad_roll"));
  EXPECT_THAT(Verify(RollOf(kSecret, kOther, 4)), IsRefusal("bad_roll"));
  EXPECT_THAT(Verify(RollOf(kSecret, kEntropy, 5)), IsRefusal("bad_roll"));
}

TEST_F(VerifyCheckInTest, NorItsOutcome) {
  v1::CheckedIn roll = RollOf(kSecret, kEntropy, 4);
  roll.set_outcome(roll.outcome() + 1);
  EXPECT_THAT(Verify(roll), IsRefusal("bad_roll"));
}

}  // namespace
}  // namespace darkforest
