#include "common/rpc/rpc_client.h"

#include "common/base/status.h"
#include "common/rpc/wire.h"
#include "grpcpp/channel.h"
#include "grpcpp/generic/generic_stub.h"

namespace darkforest {
namespace {

// Deletes itself when it completes.
struct ClientCall final : EventLoop::Completion {
  explicit ClientCall(EventLoop& loop) : loop(loop) { loop.client_calls().insert(&context); }

  void Complete(bool /*ok*/) override {
    const std::unique_ptr<ClientCall> self(this);
    loop.client_calls().erase(&context);
    if (client.expired() || !loop.open()) return;
    if (status.ok() && !ParseBuffer(buffer, *response)) {
      return done(absl::InternalError("the server's reply cannot be parsed"));
    }
    done(FromGrpc(status));
  }

  EventLoop& loop;
  std::weak_ptr<grpc::GenericStub> client;
  std::string path;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> reader;
  grpc::ByteBuffer buffer;
  grpc::Status status;
  std::unique_ptr<google::protobuf::Message> response;
  std::function<void(const absl::Status&)> done;
};

class ChannelClient final : public RpcClient {
 public:
  ChannelClient(EventLoop& loop, const std::shared_ptr<grpc::Channel>& channel,
                const std::string& token)
      : loop_(loop),
        stub_(std::make_shared<grpc::GenericStub>(channel)),
        authorization_(token.empty() ? "" : "Bearer " + token) {}

 private:
  void Start(const google::protobuf::Message& request, absl::Duration timeout,
             std::unique_ptr<google::protobuf::Message> response,
             std::function<void(const absl::Status&)> done) override {
    if (!loop_.open()) return;
    auto* call = new ClientCall(loop_);
    call->client = stub_;
    call->path = PathOf(MethodOf(request, /*streams=*/false));
    call->response = std::move(response);
    call->done = std::move(done);
    call->context.set_deadline(
        gpr_time_from_millis(absl::ToInt64Milliseconds(timeout), GPR_TIMESPAN));
    if (!authorization_.empty()) call->context.AddMetadata("authorization", authorization_);
    const grpc::Slice bytes = ToSlice(request);
    call->reader = stub_->PrepareUnaryCall(&call->context, call->path, {&bytes, 1}, &loop_.queue());
    call->reader->StartCall();
    call->reader->Finish(&call->buffer, &call->status, call);
  }

  EventLoop& loop_;
  std::shared_ptr<grpc::GenericStub> stub_;
  std::string authorization_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RpcClient>> RpcClient::Create(EventLoop& loop,
                                                             const std::string& address,
                                                             const std::string& token,
                                                             const ChannelOptions& options) {
  DF_ASSIGN_OR_RETURN(const auto channel, OpenChannel(address, options));
  return std::make_unique<ChannelClient>(loop, channel, token);
}

}  // namespace darkforest
