#include "services/match/server/match_server.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <thread>
#include <utility>

#include "absl/synchronization/notification.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/rpc/rpc_server.h"
#include "common/system/entropy.h"
#include "services/match/host/host.h"
#include "services/match/practice/practice_sessions.h"
#include "services/match/server/admission.h"
#include "services/match/server/host_metrics.h"
#include "services/match/server/hosting_client.h"
#include "services/match/server/loop_scheduler.h"

namespace darkforest {
namespace {

// So that one long job, such as a replay to compress, does not hold up the house bots.
constexpr unsigned kThreadsBesideHost = 2;
// So that practice yields the CPU to live matches.
constexpr int kPracticeNiceness = 15;

// After this the leases are left to lapse, so that callers still get their status before the
// program's deadline.
constexpr absl::Duration kHandBackWithin = absl::Milliseconds(2500);
static_assert(kHandBackWithin > host::kLeaveWithin);

// A player's token can be reset at any time, and the runners' only by restarting the registry.
constexpr absl::Duration kRecheckPlayersEvery = absl::Milliseconds(200);
constexpr absl::Duration kRecheckRunnersEvery = absl::Seconds(10);

absl::Status PracticeOnly() {
  return Refusal(absl::StatusCode::kFailedPrecondition, "practice_only",
                 "this server has no live matches; call Practice, or use the address that "
                 "AwaitSeat gives");
}

// What a server has only if it has a registry.
struct Contest {
  Contest(RpcServer& server, std::unique_ptr<RpcClient> client, PracticeSessions& practice)
      : scheduler(server.loop(), kThreadsBesideHost),
        registry(std::move(client)),
        metrics(server.metrics()),
        practice_admission(scheduler, registry, kRecheckPlayersEvery,
                           std::bind_front(&PracticeSessions::Dismiss, &practice)),
        runner_admission(scheduler, registry, kRecheckRunnersEvery, &Stream::Finish) {}

  LoopScheduler scheduler;
  HostingClient registry;
  HostMetrics metrics;
  Admission practice_admission;
  Admission runner_admission;
  // Absent until the server knows its address.
  std::optional<host::Host> host;
};

LoopScheduler PracticeScheduler(EventLoop& loop, bool beside_live_matches) {
  if (beside_live_matches) return {loop, 1, kPracticeNiceness};
  return {loop, std::max(std::thread::hardware_concurrency(), 1U)};
}

class RunningMatchServer : public MatchServer {
 public:
  // Without a `registry` it serves only Practice.
  RunningMatchServer(std::unique_ptr<RpcServer> server, std::unique_ptr<RpcClient> registry)
      : server_(std::move(server)),
        practice_scheduler_(PracticeScheduler(server_->loop(), registry != nullptr)),
        practice_(practice_scheduler_) {
    if (registry) contest_.emplace(*server_, std::move(registry), practice_);
    // Without a registry, nobody can say whose a token is.
    const v1::Role player = contest_ ? v1::ROLE_PLAYER : kAnyone;
    ServeWithHost(player, &host::Host::Play);
    // A spectator's or the admin's token adds the board.
    ServeWithHost(kAnyone, &host::Host::Watch);
    server_->OnStream<v1::PracticeRequest>(
        player,
        [this](v1::PracticeRequest& first, std::shared_ptr<Stream> stream) {
          Practice(std::move(first), std::move(stream));
        },
        {.most_bytes = limits::kPracticeMessageBytes,
         .file = v1::PlayRequest::descriptor()->file()});
    server_->OnStream<v1::RunMatchesRequest>(
        v1::ROLE_RUNNER, [this](v1::RunMatchesRequest& /*first*/,
                                const std::shared_ptr<Stream>& stream) { RunMatches(stream); });
  }

  ~RunningMatchServer() override {
    absl::Notification left;
    if (contest_ && contest_->host) {
      server_->SetReady(false);
      server_->loop().PostAndWait([&] { contest_->host->Leave([&] { left.Notify(); }); });
      left.WaitForNotificationWithTimeout(kHandBackWithin);
    }
    server_->Stop();
  }

  absl::Status Listen() {
    DF_RETURN_IF_ERROR(server_->Start());
    if (!contest_) return absl::OkStatus();
    server_->loop().PostAndWait([this] {
      contest_->host.emplace(
          host::Environment{contest_->scheduler, contest_->registry, contest_->metrics},
          server_->advertised_address(), SystemSeed());
    });
    return absl::OkStatus();
  }

  std::string address() const override { return server_->address(); }
  std::string advertised_address() const override { return server_->advertised_address(); }
  std::string local_address() const override { return server_->local_address(); }

 private:
  template <typename Request>
  void ServeWithHost(v1::Role role,
                     void (host::Host::*take)(const Request&, std::shared_ptr<Stream>)) {
    server_->OnStream<Request>(role, [this, take](Request& first, std::shared_ptr<Stream> stream) {
      if (!contest_) return stream->Finish(PracticeOnly());
      if (!contest_->host) return stream->Finish(host::MatchMoved());
      std::invoke(take, *contest_->host, first, std::move(stream));
    });
  }

  void Practice(v1::PracticeRequest first, std::shared_ptr<Stream> stream) {
    if (!contest_) return practice_.Serve(std::move(first), std::move(stream), std::nullopt);
    contest_->practice_admission.Enter(stream, [this, first = std::move(first),
                                                stream](const v1::Identity& identity) mutable {
      practice_.Serve(std::move(first), stream, PlayerKey(identity.season(), identity.player()));
    });
  }

  void RunMatches(const std::shared_ptr<Stream>& stream) {
    if (!contest_) return stream->Finish(PracticeOnly());
    contest_->runner_admission.Enter(stream, [this, stream](const v1::Identity& /*identity*/) {
      if (!contest_->host) return stream->Finish(host::MatchMoved());
      stream->Trust();
      contest_->host->RunMatches(stream);
    });
  }

  std::unique_ptr<RpcServer> server_;
  LoopScheduler practice_scheduler_;
  PracticeSessions practice_;
  std::optional<Contest> contest_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<MatchServer>> MatchServer::Start(const MatchServerOptions& options) {
  DF_ASSIGN_OR_RETURN(
      std::unique_ptr<RpcServer> rpc_server,
      RpcServer::Create({.listen = options.listen, .local_port = options.local_port}));
  std::unique_ptr<RpcClient> registry;
  if (!options.registry.empty()) {
    DF_ASSIGN_OR_RETURN(registry,
                        RpcClient::Create(rpc_server->loop(), options.registry, options.host_token,
                                          {.plaintext = options.registry_is_plaintext}));
  }
  auto server = std::make_unique<RunningMatchServer>(std::move(rpc_server), std::move(registry));
  DF_RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace darkforest
