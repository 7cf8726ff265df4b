#include <future>
#include <optional>
#include <set>
#include <thread>

#include "absl/synchronization/notification.h"
#include "common/game/limits.h"
#include "common/rpc/metrics.h"
#include "common/rpc/rpc_client.h"
#include "darkforest/v1/registry_service.grpc.pb.h"
#include "grpcpp/server_builder.h"
#include "tests/common/rpc/served.h"

namespace darkforest {
namespace {

using RegisterReply = Reply<v1::RegisterResponse>;

class UnaryTest : public Served {
 protected:
  void OnRegister(std::function<void(v1::RegisterRequest&, RegisterReply)> handler,
                  const MethodOptions& options = {}) {
    server_->OnUnary<v1::RegisterRequest, v1::RegisterResponse>(kAnyone, std::move(handler),
                                                                options);
    stub_ = v1::RegistryService::NewStub(Start());
  }

  void Echo(const MethodOptions& options = {}) {
    OnRegister(
        [](v1::RegisterRequest& request, const RegisterReply& reply) {
          v1::RegisterResponse response;
          response.mutable_player()->set_name(request.name());
          reply.Send(response);
        },
        options);
  }

  // The reply that the next call's handler gets, unanswered.
  std::future<RegisterReply> Hold() {
    OnRegister(
        [this](v1::RegisterRequest&, const RegisterReply& reply) { held_.set_value(reply); });
    return held_.get_future();
  }

  static v1::RegisterRequest Named(const std::string& name) {
    v1::RegisterRequest request;
    request.set_name(name);
    return request;
  }

  absl::StatusOr<std::string> Register(const std::string& name) {
    v1::RegisterResponse response;
    DF_RETURN_IF_ERROR(FromGrpc(stub_->Register(As("").get(), Named(name), &response)));
    return response.player().name();
  }

  std::promise<RegisterReply> held_;
  std::unique_ptr<v1::RegistryService::Stub> stub_;
};

TEST_F(UnaryTest, AnswersAndCountsCalls) {
  Echo();
  EXPECT_EQ(Register("ada").value(), "ada");
  EXPECT_EQ(Register("").value(), "");
  EXPECT_THAT(server_->metrics().ToText(),
              testing::HasSubstr(R"(rpcs_total{code="OK",method="RegistryService.Register"} 2)"));
}

TEST_F(UnaryTest, TheFirstAnswerFromAnotherThreadCounts) {
  std::future<RegisterReply> held = Hold();
  const std::jthread other([&] {
    const RegisterReply reply = held.get();
    reply.Send(Refusal(absl::StatusCode::kAlreadyExists, "name_taken", "choose another"));
    reply.Send(v1::RegisterResponse());
  });
  EXPECT_THAT(Register("ada"), IsRefusal("name_taken", "choose another"));
}

TEST_F(UnaryTest, StopAnswersAHeldCallWhoseReplyMayOutliveTheServer) {
  std::future<RegisterReply> held = Hold();
  auto result = std::async(std::launch::async, [this] { return Register("ada"); });
  const RegisterReply reply = held.get();
  server_.reset();
  EXPECT_THAT(result.get(), IsRefusal("shutting_down"));
  reply.Send(v1::RegisterResponse());
}

TEST_F(UnaryTest, RefusesAMessagePastTheLimit) {
  Echo();
  EXPECT_EQ(Register(std::string(limits::kRequestBytes, 'x')).status().code(),
            absl::StatusCode::kResourceExhausted);
  EXPECT_THAT(Register("ada"), IsOk());
}

TEST_F(UnaryTest, AMethodHasTheSizeLimitThatItWasRegisteredWith) {
  Echo({.most_bytes = 10});
  EXPECT_THAT(Register("eight ch"), IsOk());
  EXPECT_THAT(Register("nine char"),
              IsRefusal("message_too_large", "to RegistryService.Register may have 10"));
}

TEST_F(UnaryTest, ATakenPortIsRefused) {
  Echo();
  const auto second = RpcServer::Create({.listen = {.listen = server_->address()}}).value();
  EXPECT_THAT(second->Start(), IsRefusal("cannot_listen", server_->address()));
}

TEST_F(UnaryTest, AClientOnTheLoopGetsItsAnswer) {
  Echo();
  const auto client = RpcClient::Create(server_->loop(), server_->address(), "").value();
  std::promise<std::string> name;
  server_->loop().Post([&] {
    client->Call<v1::RegisterResponse>(Named("ada"), absl::Minutes(1), [&](auto response) {
      name.set_value(response.value().player().name());
    });
  });
  EXPECT_EQ(name.get_future().get(), "ada");
  server_->Stop();
}

// Tells each caller from which address and port they called.
class PeerTeller : public v1::RegistryService::Service {
  grpc::Status Register(grpc::ServerContext* context, const v1::RegisterRequest* /*request*/,
                        v1::RegisterResponse* response) override {
    response->set_token(context->peer());
    return grpc::Status::OK;
  }
};

TEST(RpcClientTest, MovesToNewConnectionsAndLosesNoCall) {
  PeerTeller teller;
  int port = 0;
  const auto server = grpc::ServerBuilder()
                          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                          .RegisterService(&teller)
                          .BuildAndStart();
  EventLoop loop;
  const auto client =
      RpcClient::Create(loop, absl::StrCat("127.0.0.1:", port), "", {}, absl::Milliseconds(10))
          .value();
  loop.Start();
  for (std::set<std::string> connections; connections.size() < 4;) {
    std::promise<std::string> peers[2];
    loop.Post([&] {
      for (std::promise<std::string>& peer : peers) {
        client->Call<v1::RegisterResponse>(
            v1::RegisterRequest(), absl::Minutes(1),
            [&peer](auto response) { peer.set_value(response.value().token()); });
      }
    });
    for (std::promise<std::string>& peer : peers) connections.insert(peer.get_future().get());
  }
  loop.Stop();
}

TEST_F(UnaryTest, StoppingALoopCancelsItsClientsCalls) {
  std::future<RegisterReply> held = Hold();
  EventLoop loop;
  const auto client = RpcClient::Create(loop, server_->address(), "").value();
  bool answered = false;
  loop.Post([&] {
    client->Call<v1::RegisterResponse>(Named("ada"), absl::Hours(1),
                                       [&](const auto&) { answered = true; });
  });
  loop.Start();
  held.wait();
  loop.Stop();
  EXPECT_FALSE(answered);
}

}  // namespace
}  // namespace darkforest
