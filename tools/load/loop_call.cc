#include "tools/load/loop_call.h"

#include <optional>
#include <utility>

#include "common/rpc/wire.h"
#include "grpcpp/channel.h"
#include "grpcpp/generic/generic_stub.h"

namespace darkforest::load {
namespace {

// Longer than a check-in can wait for the sequencer.
constexpr int kUnarySeconds = 20;

class GenericCall final : public LoopCall {
 public:
  GenericCall(const Line& line, Kind kind, const google::protobuf::Message& first,
              Listener listener)
      : loop_(line.loop), listener_(std::move(listener)) {
    const google::protobuf::MethodDescriptor& method = MethodOf(first, kind == Kind::kStream);
    path_ = PathOf(method);
    loop_.client_calls().insert(&context_);
    if (!line.token.empty()) context_.AddMetadata("authorization", "Bearer " + line.token);
    if (kind == Kind::kUnary) {
      context_.set_deadline(gpr_time_from_seconds(kUnarySeconds, GPR_TIMESPAN));
    }
    // Corking sends the metadata with the first message, so StartCall produces no completion.
    context_.set_initial_metadata_corked(true);
    stream_ = grpc::GenericStub(line.channel).PrepareCall(&context_, path_, &loop_.queue());
    stream_->StartCall(nullptr);
    grpc::WriteOptions options;
    if (!method.client_streaming()) options.set_last_message();
    StartWrite(ToSlice(first), options);
    stream_->Read(&incoming_, &read_);
  }

  void Write(const google::protobuf::Message& message) override {
    if (writing_) {
      waiting_ = ToSlice(message);
    } else {
      StartWrite(ToSlice(message));
    }
  }

 private:
  void StartWrite(const grpc::Slice& message, grpc::WriteOptions options = {}) {
    writing_ = true;
    stream_->Write(grpc::ByteBuffer(&message, 1), options, &written_);
  }

  void OnWritten(bool ok) {
    writing_ = false;
    if (over_) return End();
    if (ok && waiting_ && loop_.open()) StartWrite(*std::exchange(waiting_, std::nullopt));
  }

  void OnRead(bool ok) {
    if (!loop_.open()) return End();
    if (!ok) return stream_->Finish(&status_, &finished_);
    if (ParseBuffer(incoming_, *listener_.message)) {
      listener_.on_message();
    } else {
      context_.TryCancel();
    }
    stream_->Read(&incoming_, &read_);
  }

  void OnFinished(bool /*ok*/) {
    if (loop_.open()) listener_.on_end(FromGrpc(status_));
    End();
  }

  void End() {
    over_ = true;
    if (writing_) return;
    loop_.client_calls().erase(&context_);
    delete this;
  }

  EventLoop& loop_;
  Listener listener_;
  std::string path_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer incoming_;
  grpc::Status status_;
  std::optional<grpc::Slice> waiting_;
  bool writing_ = false;
  bool over_ = false;
  MethodTag<GenericCall, &GenericCall::OnWritten> written_{this};
  MethodTag<GenericCall, &GenericCall::OnRead> read_{this};
  MethodTag<GenericCall, &GenericCall::OnFinished> finished_{this};
};

}  // namespace

LoopCall* LoopCall::Open(const Line& line, Kind kind, const google::protobuf::Message& first,
                         Listener listener) {
  return new GenericCall(line, kind, first, std::move(listener));
}

}  // namespace darkforest::load
