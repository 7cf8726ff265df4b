#include "clients/cpp/read_ahead.h"

#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "gtest/gtest.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

// Sends its messages at once, and then stays open until it is cancelled.
class BurstStream : public PlayStream {
 public:
  BurstStream(std::deque<std::string> burst, absl::Notification& all_read)
      : burst_(std::move(burst)), all_read_(all_read) {}

  bool Write(const v1::PlayRequest&) override { return true; }
  absl::Status Finish() override { return absl::CancelledError(); }
  void Cancel() override { cancelled_.Notify(); }

  bool Read(v1::PlayResponse& response) override {
    if (burst_.empty()) {
      all_read_.Notify();
      cancelled_.WaitForNotification();
      return false;
    }
    response = TextProto<v1::PlayResponse>(burst_.front());
    burst_.pop_front();
    return true;
  }

 private:
  std::deque<std::string> burst_;
  absl::Notification& all_read_;
  absl::Notification cancelled_;
};

TEST(ReadAheadTest, ABotThatFellBehindGetsHistoryAndTheTimeThatIsLeft) {
  absl::Notification all_read;
  const std::unique_ptr<PlayStream> stream = ReadAhead(std::make_unique<BurstStream>(
      std::deque<std::string>{"view { tick: 3 answer_within_ms: 900000 }", "",
                              "view { tick: 4 answer_within_ms: 900000 }"},
      all_read));
  all_read.WaitForNotification();
  absl::SleepFor(absl::Milliseconds(30));

  v1::PlayResponse message;
  ASSERT_TRUE(stream->Read(message));
  ASSERT_EQ(message.history().views_size(), 1);
  EXPECT_EQ(message.history().views(0).tick(), 3);
  ASSERT_TRUE(stream->Read(message) && stream->Read(message));
  EXPECT_EQ(message.view().tick(), 4);
  EXPECT_LE(message.view().answer_within_ms(), 900'000 - 30);
  EXPECT_GT(message.view().answer_within_ms(), 0);
}

}  // namespace
}  // namespace darkforest
