#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/system/host_port.h"

// A small HTTP/1.1 server on one thread, with streamed responses for server-sent events.
namespace darkforest::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Request {
  // Such as "GET". A HEAD arrives as a GET, and its response loses its body.
  std::string method;
  // Percent-decoded, without the query.
  std::string path;
  std::map<std::string, std::string> query;
  // By lower-case name. A repeated header's values are joined by commas.
  std::map<std::string, std::string> headers;
  std::string body;
  // The client's IP address: the connection's, or the one that a trusted proxy named.
  std::string peer;
};

struct Response {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  Headers headers;
};

// One request and the way to answer it: by Respond, or by BeginStream, Send and EndStream. Any
// thread may call these, at any time. They do nothing once the client or the server has gone.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual const Request& request() const = 0;

  virtual void Respond(Response response) = 0;

  // Sends `head`, whose body is the first chunk, and leaves the response open. `on_closed` runs
  // once, on the server's thread, when the stream is over for any reason. A quiet
  // "text/event-stream" gets a comment every 4 s, by which proxies and readers know that it lives.
  virtual void BeginStream(Response head, std::function<void()> on_closed) = 0;

  // Queues a chunk, which many streams may share. A reader who has fallen `stream_queue_bytes`
  // behind, or takes nothing for `timeout`, is dropped.
  virtual void Send(std::shared_ptr<const std::string> chunk) = 0;

  // Ends the stream after what is queued.
  virtual void EndStream() = 0;
};

// Runs on the server's thread, so it hands slow work to another.
using Handler = std::function<void(std::shared_ptr<Exchange>)>;

struct ServerOptions {
  // Port 0 picks a free one.
  HostPort listen;
  // PEM files, read again when they change. Without them the server speaks plaintext.
  std::string tls_cert;
  std::string tls_key;
  // IP addresses or networks whose X-Forwarded-For is believed.
  std::vector<std::string> trusted_proxies;
  // Sent with every response, the server's own refusals included.
  Headers headers;
  size_t body_bytes = 64 << 10;
  size_t stream_queue_bytes = 4 << 20;
  size_t connections = 20'000;
  // A trusted proxy may have more.
  size_t connections_per_peer = 4000;
  // How long a client has to send a request, and to take each part of a response.
  absl::Duration timeout = absl::Seconds(20);
};

class Server {
 public:
  // Refuses with `cannot_listen`, `invalid_address` or `invalid_tls`.
  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options, Handler handler);

  // Closes every connection. No handler or `on_closed` runs afterwards.
  virtual ~Server() = default;

  // With the port that was picked.
  virtual HostPort address() const = 0;
};

// Refuses with `invalid_tls` unless the files hold a PEM certificate chain and its key.
absl::Status CheckCertificate(const std::string& cert_file, const std::string& key_file);

}  // namespace darkforest::http
