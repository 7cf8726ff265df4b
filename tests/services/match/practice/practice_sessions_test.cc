#include "services/match/practice/practice_sessions.h"

#include <memory>
#include <string>
#include <vector>

#include "common/game/limits.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/fake_stream.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

using ::testing::Optional;
using ::testing::SizeIs;
using Trainee = FakeStream<v1::PracticeRequest, v1::PracticeResponse>;

constexpr PlayerKey kAnn = {1, 1};
constexpr PlayerKey kBob = {1, 2};

class Desk : public ::testing::Test {
 protected:
  Trainee& Open(const std::string& first, std::optional<PlayerKey> player) {
    const auto& stream = streams_.emplace_back(std::make_shared<Trainee>(scheduler_, std::nullopt));
    sessions_.Serve(TextProto<v1::PracticeRequest>(first), stream, player);
    Settle();
    return *stream;
  }

  void Send(Trainee& trainee, const std::string& request, int times = 1) {
    for (int i = 0; i < times; ++i) trainee.Say(TextProto<v1::PracticeRequest>(request));
    Settle();
  }

  void Settle() { scheduler_.RunFor(absl::ZeroDuration()); }

  FakeScheduler scheduler_;
  PracticeSessions sessions_{scheduler_};
  std::vector<std::shared_ptr<Trainee>> streams_;
};

TEST_F(Desk, AnswersEachMessageAndStartsAgainOnASetup) {
  Trainee& ann = Open("setup {}", kAnn);
  Send(ann, "step {}", 2);
  Send(ann, "setup { matches: 3 }");
  ASSERT_THAT(ann.heard, SizeIs(4));
  EXPECT_THAT(ann.heard[2].ticks(), testing::ElementsAre(2));
  EXPECT_THAT(ann.heard[3].ticks(), testing::ElementsAre(0, 0, 0));
}

TEST_F(Desk, RefusesAStepBeforeASetup) {
  EXPECT_THAT(Open("step {}", kAnn).status, Optional(IsRefusal("setup_first")));
}

TEST_F(Desk, ReadsNoMoreFromSomeoneWhoIsNotReading) {
  Trainee& ann = Open("setup {}", kAnn);
  ann.StopReading();
  Send(ann, "step {}", 10);
  EXPECT_THAT(ann.heard, SizeIs(2));
  ann.ResumeReading();
  Settle();
  EXPECT_THAT(ann.heard, SizeIs(11));
}

TEST_F(Desk, LimitsAPlayersStreamsUntilOneIsClosed) {
  for (int i = 0; i < limits::kPracticeStreamsPerPlayer; ++i) Open("setup {}", kAnn);
  EXPECT_THAT(Open("setup {}", kAnn).status, Optional(IsRefusal("practice_quota", "4 Practice")));
  EXPECT_TRUE(Open("setup {}", kBob).open());
  streams_.front()->HangUp();
  Settle();
  EXPECT_TRUE(Open("setup {}", kAnn).open());
}

TEST_F(Desk, RefusesASetupThatWouldTakeTooMuchMemoryBeforeBuildingIt) {
  EXPECT_THAT(Open("setup { matches: 4096 house_bots: 'hunter' }", kAnn).status,
              Optional(IsRefusal("practice_quota", "64 MiB")));

  std::string map;
  for (int row = 0; row < 400; ++row) map += std::string(400, 'G') + "\\n";
  EXPECT_THAT(Open("setup { matches: 4096 settings { map: '" + map + "' } }", std::nullopt).status,
              Optional(IsRefusal("setup_too_large")));
}

TEST_F(Desk, SlowsAPlayerToTheirShareWithoutSlowingOthers) {
  Trainee& ann = Open("setup { auto_reset: true }", kAnn);
  Send(ann, "step {}", 1500);
  EXPECT_NEAR(ann.heard.size(), 1000, 1);
  EXPECT_THAT(Open("setup {}", kAnn).heard, SizeIs(0));
  EXPECT_THAT(Open("setup {}", kBob).heard, SizeIs(1));
  scheduler_.RunFor(absl::Milliseconds(200));
  EXPECT_NEAR(ann.heard.size(), 1200, 5);
}

TEST_F(Desk, HasNoQuotaWithoutAPlayer) {
  Trainee& anyone = Open("setup { auto_reset: true }", std::nullopt);
  Send(anyone, "step {}", 1500);
  EXPECT_THAT(anyone.heard, SizeIs(1501));
}

TEST(PracticeQuota, SharesTheServersMemory) {
  PracticeQuota quota;
  const auto fill = [&](uint32_t player) {
    EXPECT_THAT(quota.OpenStream({1, player}, absl::UnixEpoch()), IsOk());
    return quota.Resize({1, player}, 0, limits::kPracticeBytesPerPlayer);
  };
  for (uint32_t player = 1; player <= 8; ++player) EXPECT_THAT(fill(player), IsOk());
  EXPECT_THAT(fill(9), IsRefusal("practice_quota", "512 MiB"));
  EXPECT_THAT(quota.Resize({1, 1}, limits::kPracticeBytesPerPlayer, 0), IsOk());
  EXPECT_THAT(fill(10), IsOk());
}

}  // namespace
}  // namespace darkforest
