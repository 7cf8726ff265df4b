#include "tools/up/local_contest.h"

#include <algorithm>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/time/clock.h"
#include "clients/cpp/account.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/http/own_certificate.h"
#include "common/http/server.h"
#include "common/rpc/log.h"
#include "common/rpc/program.h"
#include "common/system/files.h"
#include "tools/runner/first_process.h"
#include "tools/up/demo.h"
#include "tools/up/local_runner.h"
#include "tools/up/local_services.h"
#include "tools/web/web_server.h"

namespace darkforest {
namespace {

constexpr absl::Duration kHeartbeatEvery = absl::Seconds(1);
constexpr const char* kAdminTokenFile = "admin.token";

// Tried before the folder is made, so that a taken port leaves nothing behind.
absl::Status CheckPortsAreFree(const ListenOptions& first) {
  for (int step = 0; step < 3; ++step) {
    DF_ASSIGN_OR_RETURN(const ListenOptions later, OnLaterPort(first, step));
    DF_ASSIGN_OR_RETURN(const HostPort place, HostPort::Parse(later.listen, 0));
    DF_RETURN_IF_ERROR(http::Server::Start({.listen = place}, [](const auto&) {}).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<RegistryServerOptions> PrepareFolder(const LocalContest& contest) {
  RegistryServerOptions options{.listen = contest.listen,
                                .database = (contest.data / "registry.db").string()};
  DF_RETURN_IF_ERROR(CreateFolder(contest.data));
  DF_ASSIGN_OR_RETURN(options.admin_token, ReadOrDrawTokenFile(contest.data / kAdminTokenFile));
  DF_ASSIGN_OR_RETURN(options.host_token, ReadOrDrawTokenFile(contest.data / "host.token"));
  DF_ASSIGN_OR_RETURN(options.runner_token, ReadOrDrawTokenFile(contest.data / "runner.token"));
  return options;
}

// Makes `listen` serve the contest's own certificate, if it is to have one.
absl::StatusOr<http::OwnCertificate> UseOwnCertificate(const LocalContest& contest,
                                                       ListenOptions& listen) {
  if (!contest.own_certificate) return http::OwnCertificate();
  DF_ASSIGN_OR_RETURN(const HostPort advertised, HostPort::Parse(listen.advertise, 0));
  DF_ASSIGN_OR_RETURN(http::OwnCertificate own,
                      http::OwnCertificate::ReadOrMake(contest.data, advertised.host));
  listen.tls_cert = own.cert_file.string();
  listen.tls_key = own.key_file.string();
  return own;
}

// The season with the contest's name, or without one the first that has not ended, or the last.
absl::StatusOr<v1::Season> SeasonToResume(const LocalContest& contest,
                                          const v1::ListSeasonsResponse& all) {
  for (const v1::Season& season : all.seasons()) {
    if (contest.season ? season.settings().name() == contest.season->name()
                       : season.state() != v1::SEASON_STATE_ENDED) {
      return season;
    }
  }
  if (!contest.season) return *all.seasons().rbegin();
  return Refusal(absl::StatusCode::kFailedPrecondition, "other_season", contest.data.string(),
                 " holds the season \"", all.seasons(0).settings().name(), "\", and not \"",
                 contest.season->name(),
                 "\"; give --data a new folder, or leave out --season to carry on");
}

// The demo is known by the request that created it, which stands in its first event.
constexpr absl::string_view kDemoRequest = "up-demo";

absl::StatusOr<bool> IsDemo(const RegistryClient& admin, uint32_t season) {
  v1::WatchEventsRequest request;
  request.set_season(season);
  std::optional<bool> demo;
  const absl::Status status = admin.WatchEvents(request, [&](const v1::WatchEventsResponse& run) {
    if (run.events().empty()) return absl::OkStatus();
    demo = run.events(0).request_id() == kDemoRequest;
    return absl::CancelledError();
  });
  if (demo) return *demo;
  return status.ok() ? absl::DataLossError("the season has no events") : status;
}

absl::StatusOr<v1::Serving> OpenSeason(const LocalContest& contest, const RegistryClient& admin) {
  v1::Serving serving;
  DF_ASSIGN_OR_RETURN(const v1::ListSeasonsResponse all, admin.AllSeasons());
  serving.set_resumed(!all.seasons().empty());
  if (serving.resumed()) {
    DF_ASSIGN_OR_RETURN(*serving.mutable_season(), SeasonToResume(contest, all));
  } else {
    v1::CreateSeasonRequest request;
    *request.mutable_settings() = contest.season.value_or(DemoSettings(absl::Now()));
    if (!contest.season) request.set_request_id(std::string(kDemoRequest));
    DF_ASSIGN_OR_RETURN(const v1::CreateSeasonResponse created, admin.CreateSeason(request));
    *serving.mutable_season() = created.season();
  }
  DF_ASSIGN_OR_RETURN(const bool demo, IsDemo(admin, serving.season().id()));
  serving.set_demo(demo);
  return serving;
}

void BeatUntilTheEnd(const RegistryClient& registry, absl::Duration length) {
  const absl::Time end = absl::Now() + length;
  absl::Status last;
  while (absl::Now() < end && !AwaitStopSignal(std::min(kHeartbeatEvery, end - absl::Now()))) {
    const absl::Status status = registry.Heartbeat().status();
    if (!status.ok() && status != last) LogWarning("the heartbeat failed: ", status.message());
    last = status;
  }
}

}  // namespace

absl::Status RunLocalContest(const LocalContest& contest, const OnNews& on_news) {
  runner::LeaveFirstProcessToReap();
  PrepareToServe();
  SetUpLog(LogFormat::kText, LogLevel::kWarning);
  ListenOptions before_certificate = contest.listen;
  before_certificate.plaintext |= contest.own_certificate;
  DF_RETURN_IF_ERROR(CheckGrpcListen(before_certificate).status());
  DF_RETURN_IF_ERROR(CheckPortsAreFree(contest.listen));
  DF_ASSIGN_OR_RETURN(RegistryServerOptions options, PrepareFolder(contest));
  DF_ASSIGN_OR_RETURN(const http::OwnCertificate own, UseOwnCertificate(contest, options.listen));
  DF_ASSIGN_OR_RETURN(const ListenOptions web_port, OnLaterPort(options.listen, 2));
  DF_ASSIGN_OR_RETURN(const LocalServices services, LocalServices::Start(options));
  const std::stop_source closing;
  DF_ASSIGN_OR_RETURN(const RegistryClient admin, services.Connect({.token = options.admin_token,
                                                                    .stop = closing.get_token()}));
  DF_ASSIGN_OR_RETURN(const auto page,
                      web::Start({.listen = web_port,
                                  .public_registry = services.registry_address(),
                                  .registry_is_plaintext = web_port.tls_cert.empty(),
                                  .certificate = own.pem},
                                 WithToken(admin, 0, "")));

  v1::UpNews news;
  v1::Serving& serving = *news.mutable_serving();
  DF_ASSIGN_OR_RETURN(serving, OpenSeason(contest, admin));
  serving.set_registry(services.registry_address());
  serving.set_match_service(services.match_address());
  serving.set_web_page(page->url());
  if (contest.own_certificate) {
    serving.set_trust_line(absl::StrCat(
        "curl -fsSk --pinnedpubkey ", own.pin, " -o darkforest.pem ", page->url(),
        "certificate.pem && export DARKFOREST_CA_FILE=\"$PWD/darkforest.pem\" DARKFOREST_REGISTRY=",
        serving.registry()));
  }
  serving.set_admin_token_file(Printable((contest.data / kAdminTokenFile).string()));
  on_news(news);

  const uint32_t season = serving.season().id();
  const std::jthread commentary([&] {
    // The terminal may be on a projector, so it gets what a stranger sees.
    const absl::Status status =
        Commentate(WithToken(admin, season, ""), serving.season().head().event(), on_news);
    if (!closing.stop_requested()) LogWarning("the news stopped: ", status.message());
  });
  const std::jthread submitted_bots(
      [&] { RunBotsWhenNeeded(WithToken(admin, 0, options.runner_token)); });
  std::vector<std::jthread> bots;
  if (serving.demo()) bots = StartDemoBots(WithToken(admin, season, ""), options.host_token);
  BeatUntilTheEnd(admin, contest.length);
  closing.request_stop();
  return absl::OkStatus();
}

}  // namespace darkforest
