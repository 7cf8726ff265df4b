#include <future>
#include <vector>

#include "absl/synchronization/notification.h"
#include "common/game/limits.h"
#include "darkforest/v1/match_service.grpc.pb.h"
#include "tests/common/rpc/served.h"

namespace darkforest {
namespace {

v1::PlayRequest ChainFor(uint32_t tick, const std::string& text = "") {
  v1::PlayRequest request;
  request.mutable_chain()->set_tick(tick);
  request.mutable_chain()->set_text(text);
  return request;
}

v1::PlayResponse VerdictFor(uint32_t tick, size_t bytes = 0) {
  v1::PlayResponse response;
  response.mutable_refused()->set_tick(tick);
  response.mutable_refused()->set_reason(std::string(bytes, 'x'));
  return response;
}

// A Play stream whose first message is sent, with both its ends.
class StreamTest : public Served {
 protected:
  StreamTest() {
    std::promise<std::shared_ptr<Stream>> opened;
    server_->OnStream<v1::PlayRequest>(
        v1::ROLE_PLAYER, [&](v1::PlayRequest&, const std::shared_ptr<Stream>& stream) {
          stream->OnClosed([this] { closed_.Notify(); });
          opened.set_value(stream);
        });
    client_ = v1::MatchService::NewStub(Start())->Play(context_.get());
    client_->Write(ChainFor(0));
    stream_ = opened.get_future().get();
  }

  ~StreamTest() override { server_->Stop(); }

  void OnLoop(EventLoop::Task task) { server_->loop().PostAndWait(std::move(task)); }

  // The ticks that the client reads up to the stream's end, but for keep-alives.
  std::vector<uint32_t> ReadAll() {
    std::vector<uint32_t> ticks;
    for (v1::PlayResponse response; client_->Read(&response);) {
      if (response.has_refused()) ticks.push_back(response.refused().tick());
    }
    status_ = FromGrpc(client_->Finish());
    return ticks;
  }

  absl::Notification closed_;
  std::unique_ptr<grpc::ClientContext> context_ = As(kPlayerToken);
  std::unique_ptr<grpc::ClientReaderWriter<v1::PlayRequest, v1::PlayResponse>> client_;
  std::shared_ptr<Stream> stream_;
  absl::Status status_;
};

TEST_F(StreamTest, SendsWhatIsQueuedAndThenTheStatus) {
  OnLoop([this] {
    stream_->Write(VerdictFor(1));
    stream_->Write(std::make_shared<const std::string>(VerdictFor(2).SerializeAsString()));
    stream_->Finish(Refusal(absl::StatusCode::kAborted, "replaced", "exit"));
    stream_->Write(VerdictFor(3));
  });
  EXPECT_THAT(ReadAll(), testing::ElementsAre(1, 2));
  EXPECT_THAT(status_, IsRefusal("replaced"));
  server_->Stop();
  EXPECT_FALSE(closed_.HasBeenNotified());
}

TEST_F(StreamTest, ReadsInOrderUntilTheCallerIsDone) {
  for (const uint32_t tick : {1, 2, 3}) client_->Write(ChainFor(tick));
  client_->WritesDone();
  OnLoop([this] {
    stream_->OnMessage<v1::PlayRequest>([this](v1::PlayRequest& request) {
      stream_->Write(VerdictFor(request.chain().tick()));
      stream_->Read();
      stream_->Read();
    });
    stream_->OnReadsDone([this] { stream_->Finish(absl::OkStatus()); });
    stream_->Read();
  });
  EXPECT_THAT(ReadAll(), testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(status_, IsOk());
}

TEST_F(StreamTest, AWriterWhoWaitsForTheQueueMaySendMoreThanItHolds) {
  uint32_t sent = 0;
  const auto send = [&] {
    if (sent == 20) return stream_->Finish(absl::OkStatus());
    stream_->Write(VerdictFor(++sent, limits::kStreamQueueBytes / 4));
  };
  OnLoop([&] {
    stream_->OnDrained(send);
    send();
  });
  EXPECT_EQ(ReadAll().size(), 20);
  EXPECT_THAT(status_, IsOk());
}

TEST_F(StreamTest, ClosesOnAReaderWhoFallsBehind) {
  OnLoop([this] {
    for (int i = 0; i < 6; ++i) stream_->Write(VerdictFor(i, limits::kStreamQueueBytes / 4));
    EXPECT_FALSE(stream_->open());
    EXPECT_FALSE(closed_.HasBeenNotified());
  });
  closed_.WaitForNotification();
  EXPECT_THAT(ReadAll(), testing::ElementsAre(0));
  EXPECT_THAT(status_, IsRefusal("slow_reader"));
}

TEST_F(StreamTest, ClosesOnAMessagePastTheMethodsLimit) {
  client_->Write(ChainFor(1, std::string(limits::kPlayerMessageBytes, 'w')));
  OnLoop([this] { stream_->Read(); });
  closed_.WaitForNotification();
  ReadAll();
  EXPECT_THAT(status_, IsRefusal("message_too_large", "MatchService.Play"));
}

TEST_F(StreamTest, NoticesACallerWhoLeavesAndDropsItsCallbacks) {
  OnLoop([this] { stream_->OnDrained([captured = stream_] {}); });
  context_->TryCancel();
  closed_.WaitForNotification();
  OnLoop([this] {
    stream_->Write(VerdictFor(1));
    stream_->Finish(absl::OkStatus());
  });
  server_->Stop();
  EXPECT_EQ(stream_.use_count(), 1);
}

TEST_F(StreamTest, StopGivesTheCallerAStatus) {
  server_->Stop();
  EXPECT_TRUE(closed_.HasBeenNotified());
  ReadAll();
  EXPECT_THAT(status_, IsRefusal("shutting_down"));
}

TEST_F(StreamTest, StopDoesNotWaitForACallerWhoNeverReads) {
  OnLoop([this] {
    for (int i = 0; i < 3; ++i) stream_->Write(VerdictFor(i, limits::kStreamQueueBytes));
  });
  server_->Stop();
  ReadAll();
  EXPECT_FALSE(status_.ok());
}

}  // namespace
}  // namespace darkforest
