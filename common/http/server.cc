#include "common/http/server.h"

#include <optional>
#include <thread>

#include "boost/asio/post.hpp"
#include "common/base/status.h"
#include "common/http/certificate.h"
#include "common/http/connection.h"

namespace darkforest::http {
namespace {

using boost::asio::ip::tcp;
using boost::system::error_code;

class Listener final : public Server {
 public:
  Listener(ServerOptions options, TrustedProxies proxies, Handler handler)
      : site_{.options = std::move(options),
              .proxies = std::move(proxies),
              .handler = std::move(handler)} {}

  ~Listener() override {
    if (!thread_.joinable()) return;
    boost::asio::post(*site_.io, [this] {
      acceptor_.close();
      while (!site_.connections.empty()) std::shared_ptr(*site_.connections.begin())->Close();
    });
    thread_.join();
  }

  absl::Status Listen() {
    ServerOptions& options = site_.options;
    if (!options.tls_cert.empty()) {
      DF_RETURN_IF_ERROR(certificate_.emplace(options.tls_cert, options.tls_key).Refresh());
    }
    if (const error_code error = Bind()) {
      return Refusal(absl::StatusCode::kUnavailable, "cannot_listen", "cannot listen on ",
                     options.listen.ToString(), ": ", error.message(),
                     "; choose another address or port");
    }
    options.listen.port = acceptor_.local_endpoint().port();
    Accept();
    thread_ = std::thread([this] { site_.io->run(); });
    return absl::OkStatus();
  }

  HostPort address() const override { return site_.options.listen; }

 private:
  error_code Bind() {
    const HostPort& listen = site_.options.listen;
    error_code error;
    const auto found = tcp::resolver(*site_.io).resolve(listen.host, std::to_string(listen.port),
                                                        tcp::resolver::numeric_service, error);
    if (error) return error;
    const tcp::endpoint endpoint = *found.begin();
    const bool failed = acceptor_.open(endpoint.protocol(), error) ||
                        acceptor_.set_option(tcp::acceptor::reuse_address(true), error) ||
                        acceptor_.bind(endpoint, error) ||
                        acceptor_.listen(tcp::acceptor::max_listen_connections, error);
    return failed ? error : error_code();
  }

  void Accept() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept(remote_, [this](error_code error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (!error) {
        Admit(std::move(socket));
        return Accept();
      }
      // Most likely the process is out of descriptors, and trying again at once would spin.
      pause_.expires_after(std::chrono::milliseconds(100));
      pause_.async_wait([this](error_code) { Accept(); });
    });
  }

  void Admit(tcp::socket socket) {
    const IpAddress peer = IpAddress::Parse(remote_.address().to_string()).value_or(IpAddress{});
    if (!HasRoomFor(peer)) return;
    error_code already_gone;
    if (socket.set_option(tcp::no_delay(true), already_gone)) return;
    if (certificate_) certificate_->Refresh().IgnoreError();
    std::make_shared<Connection>(site_, std::move(socket), peer,
                                 certificate_ ? certificate_->context() : nullptr)
        ->Open();
  }

  bool HasRoomFor(const IpAddress& peer) const {
    if (site_.connections.size() >= site_.options.connections) return false;
    const auto held = site_.connections_by_peer.find(peer.Subscriber());
    return held == site_.connections_by_peer.end() ||
           held->second < site_.options.connections_per_peer || site_.proxies.Contains(peer);
  }

  Site site_;
  std::optional<Certificate> certificate_;
  tcp::acceptor acceptor_{*site_.io};
  tcp::endpoint remote_;
  boost::asio::steady_timer pause_{*site_.io};
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options, Handler handler) {
  DF_ASSIGN_OR_RETURN(TrustedProxies proxies, TrustedProxies::Parse(options.trusted_proxies));
  auto listener =
      std::make_unique<Listener>(std::move(options), std::move(proxies), std::move(handler));
  DF_RETURN_IF_ERROR(listener->Listen());
  return listener;
}

}  // namespace darkforest::http
