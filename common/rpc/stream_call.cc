#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/rpc/channel/channel.h"
#include "common/rpc/dispatcher.h"
#include "common/rpc/wire.h"
#include "grpcpp/support/async_stream.h"

namespace darkforest {
namespace {

// Proxies close a stream that carries no message, whatever pings it carries.
constexpr int kKeepAliveSeconds = 15;
// A stream that is ending is cancelled once its caller has read nothing for this long.
constexpr int kEndingSeconds = 10;

// Runs a callback, which may safely replace itself while it runs.
template <typename... Parameters, typename... Arguments>
void Invoke(std::function<void(Parameters...)>& slot, Arguments&&... arguments) {
  if (!slot) return;
  std::function<void(Parameters...)> callback = std::exchange(slot, nullptr);
  callback(std::forward<Arguments>(arguments)...);
  if (!slot) slot = std::move(callback);
}

class ServedStream final : public ServerCall,
                           public Stream,
                           public std::enable_shared_from_this<ServedStream> {
 public:
  ServedStream(Dispatcher& dispatcher, Method& method) : dispatcher_(dispatcher), method_(method) {}

  void Accept() override {
    rpc_.emplace().context.AsyncNotifyWhenDone(&done_);
    method_.service->RequestAsyncBidiStreaming(method_.index_in_service, &rpc_->context,
                                               &rpc_->stream, dispatcher_.queue(),
                                               dispatcher_.queue(), &accepted_);
  }

  void Abort(const absl::Status& status) override {
    if (state_ != State::kSilent && state_ != State::kOpen) return;
    BeginEnding(status);
    dispatcher_.loop().Post([self = shared_from_this()] { self->TellClosed(); });
  }

  void OnSecond() override {
    ++quiet_seconds_;
    if (state_ == State::kSilent && quiet_seconds_ > limits::kSilentStreamSeconds) {
      Abort(Refusal(absl::StatusCode::kDeadlineExceeded, "silent_stream",
                    "send a stream's first message within ", limits::kSilentStreamSeconds, " s"));
    } else if (state_ == State::kOpen && quiet_seconds_ >= kKeepAliveSeconds) {
      if (method_.options.keeps_alive && !writing_) Queue(grpc::Slice());
    } else if (state_ == State::kEnding && quiet_seconds_ > kEndingSeconds) {
      rpc_->context.TryCancel();
    }
  }

  const Caller& caller() const override { return caller_; }
  bool open() const override { return state_ == State::kOpen; }
  size_t unsent() const override { return queue_.size() + (writing_ ? 1 : 0); }

  void Write(const google::protobuf::Message& message) override {
    if (open()) Queue(ToSlice(message));
  }

  void Write(SharedBytes message) override {
    if (open()) Queue(ToSlice(std::move(message)));
  }

  void Read() override {
    if (open()) StartRead();
  }

  void Finish(const absl::Status& status) override {
    on_closed_ = nullptr;
    if (open()) BeginEnding(status);
  }

  void Trust() override {
    if (!open()) return;
    trusted_ = true;
    account_->is_trusted = true;
    dispatcher_.gate().CloseStream(ticket_);
  }

  void OnReadsDone(std::function<void()> callback) override { Keep(on_reads_done_, callback); }
  void OnDrained(std::function<void()> callback) override { Keep(on_drained_, callback); }
  void OnClosed(std::function<void()> on_closed) override { Keep(on_closed_, on_closed); }

 private:
  enum class State { kUnused, kSilent, kOpen, kEnding, kOver };

  // gRPC's objects, which are freed when the call ends even if a handler keeps the Stream.
  struct Rpc {
    Rpc() : stream(&context) {}

    grpc::ServerContext context;
    grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream;
    grpc::ByteBuffer incoming;
  };

  void SetOnMessage(std::function<void(google::protobuf::Message&)> callback) override {
    Keep(on_message_, callback);
  }

  // Ignores a callback set after the end. Nothing would clear it, so its captures would leak.
  template <typename Callback>
  void Keep(Callback& slot, Callback& callback) {
    if (state_ != State::kOver) slot = std::move(callback);
  }

  void OnAccepted(bool ok) {
    // gRPC never delivers `done_` for a call that did not start.
    if (!ok) return ReleaseIfIdle();
    dispatcher_.AwaitCall(method_);
    account_ = dispatcher_.AccountFor(rpc_->context);
    ++account_->open_streams;
    state_ = State::kSilent;
    quiet_seconds_ = 0;
    ticket_.turn_out = [this](const absl::Status& status) { Abort(status); };
    const absl::StatusOr<Caller> caller = dispatcher_.Admit(method_, rpc_->context, &ticket_);
    if (!caller.ok()) return BeginEnding(caller.status());
    caller_ = *caller;
    StartRead();
  }

  void StartRead() {
    if (!std::exchange(reading_, true)) rpc_->stream.Read(&rpc_->incoming, &read_);
  }

  void OnRead(bool ok) {
    reading_ = false;
    if (ok) account_->AddReceived(rpc_->incoming.Length());
    if (state_ == State::kOver) return ReleaseIfIdle();
    if (state_ == State::kEnding) return;
    if (!ok) {
      if (open()) return Invoke(on_reads_done_);
      return BeginEnding(Refusal(absl::StatusCode::kInvalidArgument, "invalid_message",
                                 "the stream ended before its first message"));
    }
    if (const absl::Status parsed = method_.Parse(rpc_->incoming, trusted_); !parsed.ok()) {
      return Abort(parsed);
    }
    if (open()) return PassOnMessage();
    state_ = State::kOpen;
    dispatcher_.gate().EndWait(ticket_);
    std::get<RpcServer::StreamHandler>(method_.handler)(*method_.request, shared_from_this());
  }

  void PassOnMessage() {
    if (method_.options.counts_messages) {
      const absl::Status allowed = dispatcher_.Admit(method_, rpc_->context).status();
      if (!allowed.ok()) return Abort(allowed);
    }
    Invoke(on_message_, *method_.request);
  }

  void Queue(grpc::Slice message) {
    if (!writing_) return StartWrite(message);
    if (queued_bytes_ >= limits::kStreamQueueBytes) {
      queue_.clear();
      return Abort(Refusal(absl::StatusCode::kResourceExhausted, "slow_reader", "more than ",
                           limits::kStreamQueueBytes, " bytes went unread; read each message"));
    }
    queued_bytes_ += Weight(message);
    queue_.push_back(std::move(message));
  }

  // What a message counts against the queue, which must bound empty messages too.
  static size_t Weight(const grpc::Slice& message) { return sizeof(message) + message.size(); }

  void StartWrite(const grpc::Slice& message) {
    writing_bytes_ = message.size();
    account_->BeginSending(writing_bytes_);
    writing_ = true;
    quiet_seconds_ = 0;
    rpc_->stream.Write(grpc::ByteBuffer(&message, 1), &written_);
  }

  void OnWritten(bool ok) {
    account_->EndSending(writing_bytes_);
    writing_ = false;
    if (state_ == State::kOver) return ReleaseIfIdle();
    if (!ok) {
      queue_.clear();
      state_ == State::kEnding ? SendStatus() : Abort(absl::CancelledError());
    } else if (!queue_.empty()) {
      StartWrite(queue_.front());
      queued_bytes_ -= Weight(queue_.front());
      queue_.pop_front();
    } else if (state_ == State::kEnding) {
      SendStatus();
    } else {
      Invoke(on_drained_);
    }
  }

  void BeginEnding(const absl::Status& status) {
    state_ = State::kEnding;
    status_ = status;
    quiet_seconds_ = 0;
    if (!writing_) SendStatus();
  }

  void SendStatus() {
    finishing_ = true;
    rpc_->stream.Finish(ToGrpc(status_), &finished_);
  }

  void OnFinished(bool /*ok*/) {
    finishing_ = false;
    if (state_ == State::kOver) ReleaseIfIdle();
  }

  void OnDone(bool /*ok*/) {
    dispatcher_.Count(method_,
                      state_ == State::kEnding ? status_.code() : absl::StatusCode::kCancelled);
    dispatcher_.gate().CloseStream(ticket_);
    --account_->open_streams;
    state_ = State::kOver;
    queue_.clear();
    TellClosed();
    ReleaseIfIdle();
  }

  void TellClosed() {
    if (on_closed_) std::exchange(on_closed_, nullptr)();
  }

  void ReleaseIfIdle() {
    if (reading_ || writing_ || finishing_) return;
    rpc_.reset();
    account_.reset();
    on_message_ = nullptr;
    on_reads_done_ = nullptr;
    on_drained_ = nullptr;
    dispatcher_.Release(*this);
  }

  Dispatcher& dispatcher_;
  Method& method_;
  State state_ = State::kUnused;
  bool trusted_ = false;
  // Which operations are in flight.
  bool reading_ = false;
  bool writing_ = false;
  bool finishing_ = false;
  // Since the last write, or since the wait or the ending began.
  int quiet_seconds_ = 0;
  std::deque<grpc::Slice> queue_;
  size_t queued_bytes_ = 0;
  size_t writing_bytes_ = 0;
  absl::Status status_;

  std::function<void(google::protobuf::Message&)> on_message_;
  std::function<void()> on_reads_done_;
  std::function<void()> on_drained_;
  std::function<void()> on_closed_;

  MethodTag<ServedStream, &ServedStream::OnAccepted> accepted_{this};
  MethodTag<ServedStream, &ServedStream::OnRead> read_{this};
  MethodTag<ServedStream, &ServedStream::OnWritten> written_{this};
  MethodTag<ServedStream, &ServedStream::OnFinished> finished_{this};
  MethodTag<ServedStream, &ServedStream::OnDone> done_{this};

  Caller caller_;
  std::shared_ptr<ConnectionWatch::Account> account_;
  Gate::StreamTicket ticket_;
  std::optional<Rpc> rpc_;
};

}  // namespace

std::shared_ptr<ServerCall> NewStreamCall(Dispatcher& dispatcher, Method& method) {
  return std::make_shared<ServedStream>(dispatcher, method);
}

}  // namespace darkforest
