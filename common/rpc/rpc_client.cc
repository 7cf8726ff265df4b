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
  std::weak_ptr<const std::string> client;
  std::string path;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> reader;
  grpc::ByteBuffer buffer;
  grpc::Status status;
  std::unique_ptr<google::protobuf::Message> response;
  std::function<void(const absl::Status&)> done;
};

using ChannelOpener = std::function<absl::StatusOr<std::shared_ptr<grpc::Channel>>()>;

class ChannelClient final : public RpcClient {
 public:
  ChannelClient(EventLoop& loop, const std::shared_ptr<grpc::Channel>& channel, ChannelOpener open,
                const std::string& token, absl::Duration renew_after)
      : loop_(loop),
        stub_(channel),
        open_(std::move(open)),
        renew_after_(renew_after),
        renew_at_(EventLoop::Now() + renew_after),
        authorization_(
            std::make_shared<const std::string>(token.empty() ? "" : "Bearer " + token)) {}

 private:
  // Calls move only once the new channel has connected, so none waits for it or fails with it.
  void Renew() {
    if (EventLoop::Now() < renew_at_) return;
    if (!next_) next_ = open_().value_or(nullptr);
    if (!next_ || next_->GetState(/*try_to_connect=*/true) != GRPC_CHANNEL_READY) return;
    stub_ = grpc::GenericStub(std::exchange(next_, nullptr));
    renew_at_ = EventLoop::Now() + renew_after_;
  }

  void Start(const google::protobuf::Message& request, absl::Duration timeout,
             std::unique_ptr<google::protobuf::Message> response,
             std::function<void(const absl::Status&)> done) override {
    if (!loop_.open()) return;
    Renew();
    auto* call = new ClientCall(loop_);
    call->client = authorization_;
    call->path = PathOf(MethodOf(request, /*streams=*/false));
    call->response = std::move(response);
    call->done = std::move(done);
    call->context.set_deadline(
        gpr_time_from_millis(absl::ToInt64Milliseconds(timeout), GPR_TIMESPAN));
    if (!authorization_->empty()) call->context.AddMetadata("authorization", *authorization_);
    const grpc::Slice bytes = ToSlice(request);
    call->reader = stub_.PrepareUnaryCall(&call->context, call->path, {&bytes, 1}, &loop_.queue());
    call->reader->StartCall();
    call->reader->Finish(&call->buffer, &call->status, call);
  }

  EventLoop& loop_;
  grpc::GenericStub stub_;
  ChannelOpener open_;
  std::shared_ptr<grpc::Channel> next_;
  absl::Duration renew_after_;
  absl::Time renew_at_;
  // Its calls see by this whether the client is still there.
  std::shared_ptr<const std::string> authorization_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RpcClient>> RpcClient::Create(EventLoop& loop,
                                                             const std::string& address,
                                                             const std::string& token,
                                                             ChannelOptions options,
                                                             absl::Duration renew_after) {
  options.own_connection = true;
  const ChannelOpener open = [address, options] { return OpenChannel(address, options); };
  DF_ASSIGN_OR_RETURN(const auto channel, open());
  return std::make_unique<ChannelClient>(loop, channel, open, token, renew_after);
}

}  // namespace darkforest
