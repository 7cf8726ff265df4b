#include "common/rpc/event_loop.h"

#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

TEST(EventLoopTest, RunsEachThreadsPostsInOrderBeforeItStops) {
  constexpr int kPosts = 2000;
  EventLoop loop;
  loop.Start();
  std::vector<int> next(3);
  {
    std::vector<std::jthread> posters;
    posters.reserve(next.size());
    for (int& expected : next) {
      posters.emplace_back([&] {
        for (int i = 0; i < kPosts; ++i) loop.Post([&expected, i] { expected += expected == i; });
      });
    }
  }
  loop.Stop();
  EXPECT_EQ(next, std::vector<int>(3, kPosts));
  EXPECT_FALSE(loop.Post([] {}));
}

TEST(EventLoopTest, TimersFireInTheOrderOfTheirLastSettingAndNeverEarly) {
  EventLoop loop;
  const absl::Time start = EventLoop::Now();
  std::string fired;
  absl::Notification done;
  Timer early(loop, [&] { fired += "early "; });
  Timer cancelled(loop, [&] { fired += "cancelled "; });
  Timer moved(loop, [&] {
    fired += "moved";
    EXPECT_GE(EventLoop::Now(), start + absl::Milliseconds(20));
    done.Notify();
  });
  moved.SetAt(start);
  cancelled.SetAt(start);
  early.SetAt(start + absl::Milliseconds(10));
  moved.SetAt(start + absl::Milliseconds(20));
  cancelled.Cancel();
  loop.Start();
  done.WaitForNotification();
  loop.Stop();
  EXPECT_EQ(fired, "early moved");
}

TEST(EventLoopTest, ATimerThatIsAlwaysDueLeavesRoomForTasks) {
  EventLoop loop;
  Timer busy(loop, [&] { busy.SetAt(absl::InfinitePast()); });
  busy.SetAfter(absl::ZeroDuration());
  loop.Start();
  bool on_loop = false;
  loop.PostAndWait([&] { on_loop = loop.IsCurrent(); });
  loop.Stop();
  EXPECT_TRUE(on_loop);
}

TEST(EventLoopTest, ALoopThatNeverStartedDropsItsTasks) {
  bool ran = false;
  EventLoop().Post([&] { ran = true; });
  EXPECT_FALSE(ran);
}

}  // namespace
}  // namespace darkforest
