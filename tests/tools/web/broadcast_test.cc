#include "tools/web/broadcast.h"

#include <memory>
#include <string>

#include "darkforest/v1/match_service.pb.h"
#include "gtest/gtest.h"
#include "tests/tools/web/fake_exchange.h"

namespace darkforest::web {
namespace {

class BroadcastTest : public testing::Test {
 protected:
  std::shared_ptr<FakeExchange> Join(const std::string& token = "") {
    auto viewer = std::make_shared<FakeExchange>();
    EXPECT_TRUE(broadcast_->Join(viewer, token));
    return viewer;
  }

  void Publish(absl::string_view name, uint32_t tick) {
    v1::Progress progress;
    progress.set_tick(tick);
    broadcast_->Publish(name, progress);
  }

  const std::shared_ptr<Broadcast> broadcast_ = std::make_shared<Broadcast>();
};

TEST_F(BroadcastTest, ANewcomerGetsTheLatestEventOfEachNameInOrder) {
  Publish("frame", 1);
  Publish("trouble", 2);
  Publish("frame", 3);
  EXPECT_EQ(Join()->received,
            "event: trouble\ndata: {\"tick\":2}\n\nevent: frame\ndata: {\"tick\":3}\n\n");
}

TEST_F(BroadcastTest, TheExpelledGetNothingMore) {
  const auto revoked = Join("revoked");
  const auto good = Join("good");
  broadcast_->Expel("revoked");
  Publish("frame", 1);
  EXPECT_TRUE(revoked->ended);
  EXPECT_EQ(revoked->received, "");
  EXPECT_FALSE(good->ended);
  EXPECT_NE(good->received, "");
  EXPECT_EQ(broadcast_->Tokens(), std::set<std::string>{"good"});
}

TEST_F(BroadcastTest, ClosesOnlyOnceItHasBeenEmptyLongEnough) {
  const auto viewer = Join();
  EXPECT_FALSE(broadcast_->CloseIfEmptyFor(absl::ZeroDuration()));
  viewer->leave();
  EXPECT_FALSE(broadcast_->CloseIfEmptyFor(absl::Hours(1)));
  EXPECT_TRUE(broadcast_->CloseIfEmptyFor(absl::ZeroDuration()));
  EXPECT_FALSE(broadcast_->Join(viewer, ""));
}

}  // namespace
}  // namespace darkforest::web
