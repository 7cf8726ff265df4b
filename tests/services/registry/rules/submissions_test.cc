#include "services/registry/rules/submissions.h"

#include <cstdint>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/registry/rules/retention.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_season.h"

namespace darkforest::registry {
namespace {

class SubmissionsTest : public testing::Test {
 protected:
  SubmissionsTest() {
    game_.Enter({"ann", "bob"});
    game_.PassVersion(2, 1_p, 1);
    game_.PassVersion(2, 2_p, 1);
  }

  absl::StatusOr<uint32_t> Submit(uint64_t files, uint64_t size = 1) {
    return SubmitVersion(game_.At(1000), 1_p, {SeedFromNumber(files), size});
  }
  Rating RatingOfAnn() const { return game_.season().roster()[1_p].rating; }

  TestSeason game_{"mode: MODE_ARENA_ONLY ranking: RANK_BY_RATING bots: BOTS_SUBMITTED"};
};

TEST_F(SubmissionsTest, AVersionsFiguresFollowItsMatchesAndAVoid) {
  for (const uint32_t score : {2, 4, 90}) game_.Play(1000, {1_p, 2_p}, {score, 1});
  ASSERT_THAT(VoidMatch(game_.At(1000), 3, ""), IsOk());
  const v1::Version version = DescribeVersion(game_.season(), 1_p, 1);
  EXPECT_EQ(version.matches(), 2);
  EXPECT_EQ(version.mean_points(), 3);
  EXPECT_NEAR(version.margin(), 12.706, 1e-9);
}

TEST_F(SubmissionsTest, ANewVersionsUncertaintyOutlastsARecount) {
  for (int match = 0; match < 30; ++match) game_.Play(1000, {1_p, 2_p}, {1, 1});
  const Rating settled = RatingOfAnn();
  game_.PassVersion(1000, 1_p, 2);
  game_.Play(1000, {1_p, 2_p}, {1, 1});
  const Rating widened = RatingOfAnn();
  EXPECT_GT(widened.uncertainty, settled.uncertainty + 20);
  game_.Play(1000, {1_p, 2_p}, {9, 0});
  ASSERT_THAT(VoidMatch(game_.At(1000), 32, ""), IsOk());
  EXPECT_EQ(RatingOfAnn(), widened);
}

TEST_F(SubmissionsTest, APlayersVersionsAndSubmissionsAreLimited) {
  for (uint64_t files = 2; files <= 500; ++files) ASSERT_THAT(Submit(files), IsOk());
  EXPECT_THAT(Submit(501), IsRefusal("too_many_versions", "at most 500"));
  for (uint64_t again = 0; again < 500; ++again) ASSERT_THAT(Submit(2 + again % 2), IsOk());
  EXPECT_THAT(Submit(4), IsRefusal("too_many_versions", "1000 times"));
}

TEST_F(SubmissionsTest, APlayersStoredBytesAreLimited) {
  constexpr uint64_t kLargest = 2 << 20;
  EXPECT_THAT(Submit(2, kLargest + 1), IsRefusal("bot_too_large"));
  for (uint64_t files = 2; files <= 50; ++files) ASSERT_THAT(Submit(files, kLargest), IsOk());
  EXPECT_THAT(Submit(51, kLargest), IsRefusal("too_many_versions", "100 MiB"));
  EXPECT_THAT(Submit(2, kLargest), IsOk());
}

TEST_F(SubmissionsTest, ABacklogOfOldMatchesIsPrunedInSteps) {
  for (int match = 0; match < 600; ++match) game_.Play(1000 + match, {1_p, 2_p}, {0, 0});
  EXPECT_FALSE(NextPruning(game_.season(), Instant(9000)));
  ASSERT_THAT(game_.Update(9000, "keep_replays_seconds: 60"), IsOk());
  for (const size_t expected : {256, 256, 88}) {
    v1::PruneReplaysRequest request;
    request.set_before(NextPruning(game_.season(), Instant(9000)).value().value());
    EXPECT_THAT(PruneReplays(game_.At(9000), request).value(), testing::SizeIs(expected));
  }
  EXPECT_FALSE(NextPruning(game_.season(), Instant(9000)));
}

}  // namespace
}  // namespace darkforest::registry
