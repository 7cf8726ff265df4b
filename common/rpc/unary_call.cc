#include <atomic>
#include <memory>
#include <optional>

#include "common/rpc/channel/channel.h"
#include "common/rpc/dispatcher.h"
#include "common/rpc/wire.h"
#include "grpcpp/support/async_unary_call.h"

namespace darkforest {
namespace {

class ServedUnaryCall final : public ServerCall,
                              public UnaryCall,
                              public std::enable_shared_from_this<ServedUnaryCall> {
 public:
  ServedUnaryCall(Dispatcher& dispatcher, Method& method)
      : dispatcher_(dispatcher), method_(method) {}

  void Accept() override {
    rpc_.emplace();
    method_.service->RequestAsyncUnary(method_.index_in_service, &rpc_->context, &rpc_->request,
                                       &rpc_->writer, dispatcher_.queue(), dispatcher_.queue(),
                                       &accepted_);
  }

  void Abort(const absl::Status& status) override { Refuse(status); }

  const Caller& caller() const override { return caller_; }

  void Answer(const google::protobuf::Message& response) override {
    if (!answerable_.exchange(false)) return;
    response_ = ToSlice(response);
    FinishOnLoop();
  }

  void Refuse(const absl::Status& status) override {
    if (!answerable_.exchange(false)) return;
    status_ = status;
    FinishOnLoop();
  }

 private:
  // gRPC's objects, which are freed when the call ends even if a handler keeps its Reply.
  struct Rpc {
    Rpc() : writer(&context) {}

    grpc::ServerContext context;
    grpc::ByteBuffer request;
    grpc::ServerAsyncResponseWriter<grpc::ByteBuffer> writer;
  };

  void OnAccepted(bool ok) {
    if (!ok) return Release();
    dispatcher_.AwaitCall(method_);
    answerable_ = true;
    account_ = dispatcher_.AccountFor(rpc_->context);
    account_->AddReceived(rpc_->request.Length());
    absl::StatusOr<Caller> caller = dispatcher_.Admit(method_, rpc_->context);
    if (!caller.ok()) return Refuse(caller.status());
    caller_ = *caller;
    account_->is_trusted |= caller_.role != v1::ROLE_UNSPECIFIED;
    if (const absl::Status parsed = method_.Parse(rpc_->request); !parsed.ok()) {
      return Refuse(parsed);
    }
    std::get<RpcServer::UnaryHandler>(method_.handler)(*method_.request, shared_from_this());
  }

  // One thread makes every gRPC call, which keeps its locks uncontended. The dispatcher holds this
  // call, and keeps the loop running, until it has finished.
  void FinishOnLoop() {
    if (dispatcher_.loop().IsCurrent()) return Finish();
    dispatcher_.loop().Post([this] { Finish(); });
  }

  void Finish() {
    dispatcher_.Count(method_, status_.code());
    account_->BeginSending(response_.size());
    if (!status_.ok()) return rpc_->writer.FinishWithError(ToGrpc(status_), &finished_);
    rpc_->writer.Finish(grpc::ByteBuffer(&response_, 1), grpc::Status::OK, &finished_);
  }

  void OnFinished(bool /*ok*/) {
    account_->EndSending(response_.size());
    Release();
  }

  void Release() {
    rpc_.reset();
    dispatcher_.Release(*this);
  }

  Dispatcher& dispatcher_;
  Method& method_;
  std::optional<Rpc> rpc_;
  Caller caller_;
  std::shared_ptr<ConnectionWatch::Account> account_;
  // Only the thread that clears this may write `response_` and `status_`.
  std::atomic<bool> answerable_ = false;
  grpc::Slice response_;
  absl::Status status_;
  MethodTag<ServedUnaryCall, &ServedUnaryCall::OnAccepted> accepted_{this};
  MethodTag<ServedUnaryCall, &ServedUnaryCall::OnFinished> finished_{this};
};

}  // namespace

std::shared_ptr<ServerCall> NewUnaryCall(Dispatcher& dispatcher, Method& method) {
  return std::make_shared<ServedUnaryCall>(dispatcher, method);
}

}  // namespace darkforest
