#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "boost/asio/io_context.hpp"
#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/ssl/stream.hpp"
#include "boost/asio/steady_timer.hpp"
#include "boost/beast/core/flat_buffer.hpp"
#include "boost/beast/http/parser.hpp"
#include "common/http/messages.h"
#include "common/http/server.h"
#include "common/system/ip_address.h"

namespace darkforest::http {

class Connection;

// What a server's connections share. Only the server's thread touches it.
struct Site {
  // An Exchange may outlive the server, and keeps this alive to find that out. It is not told that
  // it has one thread: Asio would then let other threads' posts overtake that thread's own.
  std::shared_ptr<boost::asio::io_context> io = std::make_shared<boost::asio::io_context>();
  ServerOptions options;
  TrustedProxies proxies;
  Handler handler;
  std::set<std::shared_ptr<Connection>> connections;
  std::map<IpAddress, size_t> connections_by_peer;
  // How many large bodies are being read.
  int uploads = 0;
};

// One client's connection, which carries one request at a time. Only the server's thread may call.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Socket = boost::asio::ip::tcp::socket;

  // `tls` is null for plaintext.
  Connection(Site& site, Socket socket, const IpAddress& peer,
             std::shared_ptr<boost::asio::ssl::context> tls);

  // Joins the site, which holds it until Close.
  void Open();
  void Close();

  // As in Exchange.
  void Respond(Response response);
  void BeginStream(Response head, std::function<void()> on_closed);
  void Send(std::shared_ptr<const std::string> chunk);
  void EndStream();

 private:
  enum class State { kReading, kHandling, kResponding, kStreaming, kEnding, kClosed };
  using IoHandler = std::function<void(boost::system::error_code, size_t)>;

  void AwaitRequest();
  void Parse();
  bool AdmitBody();
  void EndUpload();
  void Dispatch();
  void Refuse(int status, const std::string& sentence);

  void Queue(std::shared_ptr<const std::string> bytes);
  void WriteNext();
  void OnAllWritten();
  void DiscardInput();

  // Each runs `then` only if it succeeds while the connection is open. A failure closes it.
  void ReadSome(std::function<void()> then);
  void After(absl::Duration delay, std::function<void()> then);
  IoHandler IfStillOpen(std::function<void(size_t)> then);

  Site& site_;
  Socket socket_;
  IpAddress peer_;
  std::shared_ptr<boost::asio::ssl::context> tls_context_;
  std::optional<boost::asio::ssl::stream<Socket&>> tls_;
  boost::asio::steady_timer timer_;
  State state_ = State::kReading;

  boost::beast::flat_buffer input_;
  std::optional<boost::beast::http::request_parser<boost::beast::http::string_body>> parser_;
  bool uploading_ = false;
  bool discarding_ = false;
  bool keep_open_ = false;
  bool head_only_ = false;

  std::deque<std::shared_ptr<const std::string>> output_;
  size_t front_written_ = 0;
  size_t unwritten_ = 0;
  bool is_event_stream_ = false;
  std::function<void()> on_closed_;
};

}  // namespace darkforest::http
