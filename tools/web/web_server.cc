#include "tools/web/web_server.h"

#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/rpc/operations.h"
#include "tools/web/files.h"
#include "tools/web/messages.h"
#include "tools/web/player_routes.h"
#include "tools/web/replay_routes.h"
#include "tools/web/router.h"
#include "tools/web/season_routes.h"

namespace darkforest::web {
namespace {

http::Headers SecurityHeaders() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
           "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
           "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"},
          {"Referrer-Policy", "no-referrer"},
          {"X-Content-Type-Options", "nosniff"}};
}

class RunningServer : public Server {
 public:
  ~RunningServer() override { stop_.request_stop(); }

  // Serves the page, `routes`, and what every server has: /api/site and uploaded replays.
  absl::Status Serve(const ListenOptions& listen, v1::WebSite site, std::vector<Route> routes) {
    DF_ASSIGN_OR_RETURN(const HostPort where, CheckListen(listen));
    site.set_most_upload_bytes(limits::kWebReplayBytes);
    for (std::string& path : Downloads()) site.add_downloads(std::move(path));
    const auto describe = [json = ToJson(site)](const Call&) { return JsonResponse(json); };
    routes.push_back({"GET /api/site", Lane::kReads, describe});
    AddUploadRoutes(routes);
    router_.emplace(std::move(routes));

    if (const auto told = HostPort::Parse(listen.advertise, 0); told.ok())
      public_host_ = told->host;
    scheme_ = listen.tls_cert.empty() ? "http" : "https";
    http::ServerOptions options = {.listen = where,
                                   .tls_cert = listen.tls_cert,
                                   .tls_key = listen.tls_key,
                                   .headers = SecurityHeaders(),
                                   .body_bytes = limits::kWebReplayBytes};
    options.trusted_proxies = listen.trusted_proxies;
    DF_ASSIGN_OR_RETURN(
        http_, http::Server::Start(std::move(options),
                                   [this](const auto& exchange) { router_->Handle(exchange); }));
    return operations_.Start(listen.ops_listen);
  }

  std::string address() const override { return http_->address().ToString(); }

  std::string url() const override {
    HostPort where = http_->address();
    if (where.IsWildcard()) where.host = public_host_;
    return absl::StrCat(scheme_, "://", where.ToString(), "/");
  }

  Metrics& metrics() { return operations_.metrics(); }
  std::stop_token stop_token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::string scheme_;
  std::string public_host_ = "localhost";
  Operations operations_;
  std::optional<Router> router_;
  std::unique_ptr<http::Server> http_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Start(const Options& options,
                                              const RegistryClient& registry) {
  v1::WebSite site;
  site.set_registry(options.public_registry.empty() ? registry.address() : options.public_registry);
  DF_ASSIGN_OR_RETURN(const HostPort public_registry, HostPort::Parse(site.registry()));
  site.set_plaintext(options.registry_is_plaintext && !public_registry.IsLoopback());
  site.set_own_certificate(!options.certificate.empty());

  auto server = std::make_unique<RunningServer>();
  // Calls are not retried here, which would tie up a thread. The page retries, and tells the user.
  const RegistryClient stranger = registry.With({.patience = absl::ZeroDuration(),
                                                 .shortcuts = registry.options().shortcuts,
                                                 .stop = server->stop_token()});
  std::vector<Route> routes;
  AddSeasonRoutes(routes, stranger, server->metrics());
  if (!options.certificate.empty()) {
    const auto give = [pem = options.certificate](const Call&) {
      return http::Response{.body = pem};
    };
    routes.push_back({"GET /certificate.pem", Lane::kReads, give});
  }
  AddPlayerRoutes(routes, stranger);
  DF_RETURN_IF_ERROR(server->Serve(options.listen, std::move(site), std::move(routes)));
  return server;
}

absl::StatusOr<std::unique_ptr<Server>> StartWithReplay(const ListenOptions& listen,
                                                        absl::string_view replay_file) {
  DF_ASSIGN_OR_RETURN(std::shared_ptr<OpenReplay> replay, OpenReplay::Open(replay_file));
  std::vector<Route> routes;
  AddReplayRoutes(
      routes, "GET /api/replay", Lane::kReplays,
      [replay = std::move(replay)](const Call&) { return FoundReplay{.replay = replay}; });
  v1::WebSite site;
  site.set_one_replay(true);
  auto server = std::make_unique<RunningServer>();
  DF_RETURN_IF_ERROR(server->Serve(listen, std::move(site), std::move(routes)));
  return server;
}

}  // namespace darkforest::web
