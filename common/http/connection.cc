#include "common/http/connection.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "common/http/posted_exchange.h"

namespace darkforest::http {
namespace {

constexpr size_t kHeaderBytes = 16 << 10;
constexpr size_t kReadBytes = 8 << 10;
// Only so many bodies larger than this are read at once, which bounds their memory.
constexpr size_t kUploadBytes = 64 << 10;
constexpr int kUploadsAtOnce = 8;
constexpr absl::Duration kQuietStream = absl::Seconds(4);
constexpr absl::Duration kLinger = absl::Seconds(2);

std::shared_ptr<const std::string> Share(std::string bytes) {
  return std::make_shared<const std::string>(std::move(bytes));
}

}  // namespace

Connection::Connection(Site& site, Socket socket, const IpAddress& peer,
                       std::shared_ptr<boost::asio::ssl::context> tls)
    : site_(site),
      socket_(std::move(socket)),
      peer_(peer),
      tls_context_(std::move(tls)),
      timer_(*site.io) {}

void Connection::Open() {
  site_.connections.insert(shared_from_this());
  ++site_.connections_by_peer[peer_.Subscriber()];
  if (!tls_context_) return AwaitRequest();
  After(site_.options.timeout, [this] { Close(); });
  tls_.emplace(socket_, *tls_context_)
      .async_handshake(boost::asio::ssl::stream_base::server,
                       [done = IfStillOpen([this](size_t) { AwaitRequest(); })](
                           boost::system::error_code error) { done(error, 0); });
}

void Connection::Close() {
  if (std::exchange(state_, State::kClosed) == State::kClosed) return;
  boost::system::error_code already_gone;
  std::ignore = socket_.close(already_gone);
  timer_.cancel();
  EndUpload();
  if (on_closed_) std::exchange(on_closed_, nullptr)();
  const IpAddress subscriber = peer_.Subscriber();
  if (--site_.connections_by_peer[subscriber] == 0) site_.connections_by_peer.erase(subscriber);
  site_.connections.erase(shared_from_this());
}

void Connection::AwaitRequest() {
  state_ = State::kReading;
  head_only_ = false;
  parser_.emplace();
  parser_->header_limit(kHeaderBytes);
  parser_->body_limit(site_.options.body_bytes);
  After(site_.options.timeout, [this] { Close(); });
  Parse();
}

void Connection::Parse() {
  using boost::beast::http::error;
  while (input_.size() > 0) {
    boost::system::error_code failure;
    input_.consume(parser_->put(input_.data(), failure));
    if (failure == error::need_more && input_.size() <= kHeaderBytes) break;
    if (failure == error::body_limit) {
      return Refuse(413, absl::StrCat("a body is limited to ", site_.options.body_bytes, " bytes"));
    }
    if (failure == error::header_limit || failure == error::need_more) {
      return Refuse(431, absl::StrCat("headers are limited to ", kHeaderBytes, " bytes"));
    }
    if (failure) return Refuse(400, "this is not HTTP/1.1: " + failure.message());
    if (parser_->is_done()) return Dispatch();
    if (!AdmitBody()) return Refuse(503, "too many uploads are under way; try again shortly");
  }
  ReadSome([this] { Parse(); });
}

bool Connection::AdmitBody() {
  const bool is_small =
      !parser_->chunked() && parser_->content_length().value_or(0) <= kUploadBytes;
  if (is_small || uploading_) return true;
  if (site_.uploads == kUploadsAtOnce) return false;
  ++site_.uploads;
  uploading_ = true;
  return true;
}

void Connection::EndUpload() {
  if (std::exchange(uploading_, false)) --site_.uploads;
}

void Connection::Dispatch() {
  EndUpload();
  keep_open_ = parser_->get().version() == 11 && parser_->keep_alive();
  head_only_ = parser_->get().method() == boost::beast::http::verb::head;
  std::optional<Request> request = ToRequest(parser_->release());
  if (!request) return Refuse(400, "the address is not a path with valid percent-encoding");
  const auto forwarded = request->headers.find("x-forwarded-for");
  request->peer =
      site_.proxies.ClientOf(peer_, forwarded == request->headers.end() ? "" : forwarded->second)
          .ToString();
  state_ = State::kHandling;
  timer_.expires_at(std::chrono::steady_clock::time_point::max());
  site_.handler(std::make_shared<PostedExchange>(*std::move(request), site_.io, weak_from_this()));
}

void Connection::Refuse(int status, const std::string& sentence) {
  EndUpload();
  keep_open_ = false;
  Respond({.status = status, .body = sentence + "\n"});
}

void Connection::Respond(Response response) {
  if (state_ == State::kClosed) return;
  state_ = keep_open_ ? State::kResponding : State::kEnding;
  Queue(Share(HeadOf(response, site_.options.headers,
                     keep_open_ ? Framing::kKeepOpen : Framing::kLastResponse)));
  if (!head_only_) Queue(Share(std::move(response.body)));
}

void Connection::BeginStream(Response head, std::function<void()> on_closed) {
  if (state_ == State::kClosed) return on_closed();
  state_ = head_only_ ? State::kEnding : State::kStreaming;
  on_closed_ = std::move(on_closed);
  is_event_stream_ = head.content_type.starts_with("text/event-stream");
  Queue(Share(HeadOf(head, site_.options.headers, Framing::kStream)));
  Send(Share(std::move(head.body)));
  // Only a read notices a client who leaves a quiet stream.
  DiscardInput();
}

void Connection::Send(std::shared_ptr<const std::string> chunk) {
  if (state_ != State::kStreaming) return;
  if (unwritten_ >= site_.options.stream_queue_bytes) return Close();
  Queue(std::move(chunk));
}

void Connection::EndStream() {
  if (state_ != State::kStreaming) return;
  state_ = State::kEnding;
  if (output_.empty()) OnAllWritten();
}

void Connection::Queue(std::shared_ptr<const std::string> bytes) {
  if (bytes->empty()) return;
  unwritten_ += bytes->size();
  output_.push_back(std::move(bytes));
  if (output_.size() == 1) WriteNext();
}

void Connection::WriteNext() {
  After(site_.options.timeout, [this] { Close(); });
  const auto rest = boost::asio::buffer(*output_.front()) + front_written_;
  IoHandler done = IfStillOpen([this](size_t written) {
    unwritten_ -= written;
    front_written_ += written;
    if (front_written_ == output_.front()->size()) {
      output_.pop_front();
      front_written_ = 0;
    }
    output_.empty() ? OnAllWritten() : WriteNext();
  });
  tls_ ? tls_->async_write_some(rest, std::move(done))
       : socket_.async_write_some(rest, std::move(done));
}

void Connection::OnAllWritten() {
  if (state_ == State::kResponding) return AwaitRequest();
  if (state_ == State::kStreaming) {
    return After(kQuietStream, [this] {
      if (is_event_stream_) Send(Share(":\n\n"));
    });
  }
  // Closing with input unread would reset the connection, and the client might lose the response.
  boost::system::error_code already_gone;
  std::ignore = socket_.shutdown(Socket::shutdown_send, already_gone);
  After(kLinger, [this] { Close(); });
  DiscardInput();
}

void Connection::DiscardInput() {
  if (std::exchange(discarding_, true)) return;
  input_.clear();
  ReadSome([this] {
    discarding_ = false;
    DiscardInput();
  });
}

void Connection::ReadSome(std::function<void()> then) {
  const auto space = input_.prepare(kReadBytes);
  IoHandler done = IfStillOpen([this, then = std::move(then)](size_t read) {
    input_.commit(read);
    then();
  });
  tls_ ? tls_->async_read_some(space, std::move(done))
       : socket_.async_read_some(space, std::move(done));
}

void Connection::After(absl::Duration delay, std::function<void()> then) {
  timer_.expires_after(absl::ToChronoMilliseconds(delay));
  timer_.async_wait([self = shared_from_this(), expiry = timer_.expiry(),
                     then = std::move(then)](boost::system::error_code cancelled) {
    // A timer that is set again just as it expires still reports success.
    if (!cancelled && self->timer_.expiry() == expiry && self->state_ != State::kClosed) then();
  });
}

Connection::IoHandler Connection::IfStillOpen(std::function<void(size_t)> then) {
  return [self = shared_from_this(), then = std::move(then)](boost::system::error_code error,
                                                             size_t bytes) {
    error || self->state_ == State::kClosed ? self->Close() : then(bytes);
  };
}

}  // namespace darkforest::http
