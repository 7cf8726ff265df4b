#include "services/registry/server/rpcs.h"

#include <atomic>
#include <memory>
#include <utility>

#include "common/game/limits.h"
#include "common/rpc/metrics.h"
#include "services/registry/calls/calls.h"

namespace darkforest::registry {
namespace {

constexpr CallRate kRegistrations = {"too_many_registrations", limits::kRegistrationBurstPerPeer,
                                     limits::kRegistrationRatePerPeer};

template <typename Response>
Done<Response> SendTo(Reply<Response> reply) {
  return [reply = std::move(reply)](const absl::StatusOr<Response>& result) { reply.Send(result); };
}

// Carries the dispatcher's news to an AwaitSeat stream, which only the loop may touch.
class SeatRelay : public SeatStream {
 public:
  SeatRelay(EventLoop& loop, const std::shared_ptr<Stream>& stream) : loop_(loop), stream_(stream) {
    stream->OnClosed([gone = gone_] { *gone = true; });
  }

  void Tell(absl::StatusOr<v1::AwaitSeatResponse> news) override {
    if (!news.ok() || news->has_seat()) *gone_ = true;
    loop_.Post([weak = stream_, news = std::move(news)] {
      const std::shared_ptr<Stream> stream = weak.lock();
      if (stream == nullptr) return;
      if (news.ok()) stream->Write(*news);
      if (!news.ok() || news->has_seat()) stream->Finish(news.status());
    });
  }

  bool gone() const override { return *gone_; }

 private:
  EventLoop& loop_;
  const std::weak_ptr<Stream> stream_;
  const std::shared_ptr<std::atomic<bool>> gone_ = std::make_shared<std::atomic<bool>>(false);
};

// Each method adds one RPC, or one of a kind.
class RpcTable {
 public:
  RpcTable(RpcServer& server, Replica& replica) : server_(server), replica_(replica) {}

  template <typename Request, typename Response>
  void OnSeason(v1::Role role, const MethodOptions& options = {}) {
    server_.OnUnary<Request, Response>(
        role,
        [&replica = replica_](Request& request, Reply<Response> reply) {
          const Caller caller = reply.caller();
          replica.Submit(MakeCall(caller, std::move(request), SendTo(std::move(reply))));
        },
        options);
  }

  template <typename Request, typename Response>
  void AtRunnerDesk(v1::Role role, const MethodOptions& options = {}) {
    server_.OnUnary<Request, Response>(
        role,
        [&replica = replica_](Request& request, Reply<Response> reply) {
          replica.SubmitToRunnerDesk(std::move(request), SendTo(std::move(reply)));
        },
        options);
  }

  template <typename Request, typename Response>
  void AcrossSeasons(v1::Role role) {
    server_.OnUnary<Request, Response>(
        role, [&replica = replica_](Request& request, Reply<Response> reply) {
          replica.SubmitToDispatcher(std::move(request), SendTo(std::move(reply)));
        });
  }

  template <typename Request, typename Response>
  void OnLeases(v1::Role role, const MethodOptions& options = {}) {
    server_.OnUnary<Request, Response>(
        role,
        [&replica = replica_](Request& request, Reply<Response> reply) {
          replica.SubmitToHosting(std::move(request), SendTo(std::move(reply)));
        },
        options);
  }

  void Register(v1::Role role, const MethodOptions& options);
  void Submit(v1::Role role, const MethodOptions& options);
  void Heartbeat(v1::Role role);
  void AwaitSeat(v1::Role role);
  void WatchEvents(v1::Role role);

 private:
  RpcServer& server_;
  Replica& replica_;
};

// Finds the season's CTFd site, asks it who holds the token, and registers them.
void RegisterThroughCtfd(Replica& replica, const v1::RegisterRequest& request, const Caller& caller,
                         const Done<v1::RegisterResponse>& done) {
  v1::GetSeasonRequest lookup;
  lookup.set_season(request.season());
  const auto with_season = [=, &replica](const absl::StatusOr<v1::GetSeasonResponse>& found) {
    if (!found.ok()) return done(found.status());
    const v1::SeasonSettings& settings = found->season().settings();
    if (settings.registration() != v1::REGISTRATION_CTFD) {
      return replica.Submit(MakeCall(caller, request, done));
    }
    const auto with_identity =
        [=, &replica, season = found->season().id()](const absl::StatusOr<CtfdIdentity>& identity) {
          if (!identity.ok()) return done(identity.status());
          v1::RegisterRequest vouched = request;
          vouched.set_season(season);
          vouched.set_name(identity->name);
          replica.Submit(MakeCall(caller, std::move(vouched), done, identity->account));
        };
    replica.ctfd().Identify(settings.ctfd_url(), request.ctfd_token(), with_identity);
  };
  replica.Submit(MakeCall(caller, lookup, Done<v1::GetSeasonResponse>(with_season)));
}

void RpcTable::Register(v1::Role role, const MethodOptions& options) {
  server_.OnUnary<v1::RegisterRequest, v1::RegisterResponse>(
      role,
      [&replica = replica_](v1::RegisterRequest& request,
                            const Reply<v1::RegisterResponse>& reply) {
        if (request.ctfd_token().empty()) {
          replica.Submit(MakeCall(reply.caller(), std::move(request), SendTo(reply)));
        } else {
          RegisterThroughCtfd(replica, request, reply.caller(), SendTo(reply));
        }
      },
      options);
}

void RpcTable::Submit(v1::Role role, const MethodOptions& options) {
  server_.OnUnary<v1::SubmitRequest, v1::SubmitResponse>(
      role,
      [&replica = replica_](v1::SubmitRequest& request, const Reply<v1::SubmitResponse>& reply) {
        replica.uploads().Submit(reply.caller(), std::move(request), SendTo(reply));
      },
      options);
}

void RpcTable::Heartbeat(v1::Role role) {
  prometheus::Gauge& last =
      server_.metrics().Gauge("darkforest_last_heartbeat_timestamp_seconds",
                              "When this replica last answered a heartbeat; 0 if it has not.");
  server_.OnUnary<v1::HeartbeatRequest, v1::HeartbeatResponse>(
      role, [&replica = replica_, &last](v1::HeartbeatRequest& request,
                                         const Reply<v1::HeartbeatResponse>& reply) {
        const auto done = [&last, reply](const absl::StatusOr<v1::HeartbeatResponse>& result) {
          if (result.ok()) last.SetToCurrentTime();
          reply.Send(result);
        };
        replica.SubmitToDispatcher(std::move(request), Done<v1::HeartbeatResponse>(done));
      });
}

void RpcTable::AwaitSeat(v1::Role role) {
  server_.OnStream<v1::AwaitSeatRequest>(role, [&replica = replica_, &loop = server_.loop()](
                                                   const v1::AwaitSeatRequest& request,
                                                   const std::shared_ptr<Stream>& stream) {
    replica.Submit(MakeCall(stream->caller(), request, std::make_shared<SeatRelay>(loop, stream)));
  });
}

void RpcTable::WatchEvents(v1::Role role) {
  server_.OnStream<v1::WatchEventsRequest>(
      role, [&replica = replica_, &loop = server_.loop()](const v1::WatchEventsRequest& request,
                                                          const std::shared_ptr<Stream>& stream) {
        const auto let_in = [&replica, &loop, request,
                             weak = std::weak_ptr(stream)](absl::StatusOr<WatchedLog> log) {
          loop.Post([&replica, request, weak, log = std::move(log)] {
            const std::shared_ptr<Stream> open = weak.lock();
            if (open == nullptr) return;
            log.ok() ? replica.feeds().Add(request, *log, open) : open->Finish(log.status());
          });
        };
        replica.Submit(MakeCall(stream->caller(), request, Done<WatchedLog>(let_in)));
      });
}

void AddRpcsForSubmittedBots(RpcTable& rpcs) {
  // Each file also brings its path, and a few bytes of framing.
  constexpr size_t kSubmitBytes =
      limits::kUploadBytes + limits::kUploadFiles * (limits::kBotPathBytes + 32);
  rpcs.Submit(v1::ROLE_PLAYER,
              {.most_bytes = kSubmitBytes, .most_fields = 20 * limits::kUploadFiles});
  rpcs.OnSeason<v1::ListVersionsRequest, v1::ListVersionsResponse>(kAnyone);
  rpcs.AtRunnerDesk<v1::ListLanguagesRequest, v1::ListLanguagesResponse>(kAnyone);
  // These two take either of two roles, which their handlers check.
  rpcs.OnSeason<v1::GetVersionRequest, v1::GetVersionResponse>(kAnyone);
  rpcs.OnSeason<v1::GetBotLogRequest, v1::GetBotLogResponse>(kAnyone);

  const MethodOptions large = {.most_bytes = limits::kHostingMessageBytes};
  rpcs.AtRunnerDesk<v1::AwaitWorkRequest, v1::AwaitWorkResponse>(
      v1::ROLE_RUNNER, {.most_bytes = limits::kRequestBytes});
  rpcs.OnSeason<v1::FinishCheckRequest, v1::FinishCheckResponse>(v1::ROLE_RUNNER, large);
  rpcs.OnSeason<v1::GetBuildRequest, v1::GetBuildResponse>(v1::ROLE_RUNNER);
  rpcs.AtRunnerDesk<v1::StoreBotLogsRequest, v1::StoreBotLogsResponse>(v1::ROLE_RUNNER, large);
}

}  // namespace

void AddRpcs(RpcServer& server, Replica& replica, bool with_await_seat) {
  RpcTable rpcs(server, replica);
  rpcs.Register(kAnyone, {.rate_per_peer = kRegistrations});
  rpcs.OnSeason<v1::CheckInRequest, v1::CheckInResponse>(v1::ROLE_PLAYER);
  rpcs.OnSeason<v1::GetPlayerRequest, v1::GetPlayerResponse>(kAnyone);
  rpcs.OnSeason<v1::GetSeasonRequest, v1::GetSeasonResponse>(kAnyone);
  rpcs.AcrossSeasons<v1::ListSeasonsRequest, v1::ListSeasonsResponse>(kAnyone);
  rpcs.OnSeason<v1::ListStandingsRequest, v1::ListStandingsResponse>(kAnyone);
  rpcs.OnSeason<v1::ListMatchesRequest, v1::ListMatchesResponse>(kAnyone);
  rpcs.OnSeason<v1::GetReplayRequest, v1::GetReplayResponse>(kAnyone);
  rpcs.Heartbeat(kAnyone);
  rpcs.OnSeason<v1::DisqualifyInactivePlayerRequest, v1::DisqualifyInactivePlayerResponse>(kAnyone);
  if (with_await_seat) rpcs.AwaitSeat(v1::ROLE_PLAYER);
  rpcs.WatchEvents(kAnyone);

  rpcs.AcrossSeasons<v1::CreateSeasonRequest, v1::CreateSeasonResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::UpdateSeasonRequest, v1::UpdateSeasonResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::FundTreasuryRequest, v1::FundTreasuryResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::EndSeasonRequest, v1::EndSeasonResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::GrantOutageRequest, v1::GrantOutageResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::HoldRoundsRequest, v1::HoldRoundsResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::VoidMatchRequest, v1::VoidMatchResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::BanPlayerRequest, v1::BanPlayerResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::UnbanPlayerRequest, v1::UnbanPlayerResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::AdjustPointsRequest, v1::AdjustPointsResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::RenamePlayerRequest, v1::RenamePlayerResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::AnnounceRequest, v1::AnnounceResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::FinaliseSeasonRequest, v1::FinaliseSeasonResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::CreateInvitesRequest, v1::CreateInvitesResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::ListInvitesRequest, v1::ListInvitesResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::RevokeInvitesRequest, v1::RevokeInvitesResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::ListPlayersRequest, v1::ListPlayersResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::ResetTokenRequest, v1::ResetTokenResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::IssueTokenRequest, v1::IssueTokenResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::RevokeTokenRequest, v1::RevokeTokenResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::ListTokensRequest, v1::ListTokensResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::PruneReplaysRequest, v1::PruneReplaysResponse>(v1::ROLE_ADMIN);
  rpcs.OnSeason<v1::SetRandomRequest, v1::SetRandomResponse>(v1::ROLE_SEQUENCER);

  rpcs.OnLeases<v1::ClaimMatchesRequest, v1::ClaimMatchesResponse>(v1::ROLE_HOST);
  rpcs.OnLeases<v1::ListTicksRequest, v1::ListTicksResponse>(v1::ROLE_HOST);
  rpcs.OnLeases<v1::StoreTicksRequest, v1::StoreTicksResponse>(
      v1::ROLE_HOST, {.most_bytes = limits::kHostingMessageBytes});
  rpcs.OnLeases<v1::ReleaseMatchesRequest, v1::ReleaseMatchesResponse>(v1::ROLE_HOST);
  rpcs.AcrossSeasons<v1::IdentifyTokensRequest, v1::IdentifyTokensResponse>(v1::ROLE_HOST);

  AddRpcsForSubmittedBots(rpcs);
}

}  // namespace darkforest::registry
