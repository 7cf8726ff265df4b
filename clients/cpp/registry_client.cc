#include "clients/cpp/registry_client.h"

#include <optional>

#include "absl/time/clock.h"
#include "clients/cpp/connection.h"
#include "clients/cpp/home.h"
#include "common/base/status.h"
#include "common/system/entropy.h"
#include "darkforest/v1/admin_service.grpc.pb.h"
#include "darkforest/v1/registry_service.grpc.pb.h"
#include "darkforest/v1/runner_service.grpc.pb.h"
#include "darkforest/v1/submission_service.grpc.pb.h"

namespace darkforest {
namespace {

using RegistryStub = v1::RegistryService::Stub;
using AdminStub = v1::AdminService::Stub;
using SubmissionStub = v1::SubmissionService::Stub;
using RunnerStub = v1::RunnerService::Stub;

template <typename Request>
void CompleteRequest(const ClientOptions& options, Request& request) {
  if constexpr (requires { request.season(); }) {
    if (request.season() == 0) request.set_season(options.season);
  }
  if constexpr (requires { request.request_id(); }) {
    if (request.request_id().empty()) {
      request.set_request_id(ToHex(AsView(SystemSeed()).substr(0, 16)));
    }
  }
}

// Pauses after a failed try. Returns false if there is to be no other.
bool PauseToRetry(const absl::Status& status, absl::Time give_up, const std::stop_token& stop) {
  return IsTransient(status) && absl::Now() < give_up && SleepUnlessStopped(kRetryPause, stop);
}

}  // namespace

absl::StatusOr<RegistryClient> RegistryClient::Connect(absl::string_view address,
                                                       ClientOptions options) {
  DF_ASSIGN_OR_RETURN(auto connection, Connection::Open("registry", address, options));
  return RegistryClient(std::move(connection), std::move(options));
}

RegistryClient::RegistryClient(std::shared_ptr<const Connection> connection, ClientOptions options)
    : connection_(std::move(connection)), options_(std::move(options)) {}

RegistryClient RegistryClient::With(ClientOptions options) const {
  return {connection_, std::move(options)};
}

const std::string& RegistryClient::address() const { return connection_->address(); }

template <typename Stub, typename Outcome, typename Context, typename Request, typename Response>
absl::StatusOr<Response> RegistryClient::Call(Outcome (Stub::*method)(Context*, const Request&,
                                                                      Response*),
                                              Request request) const {
  CompleteRequest(options_, request);
  Stub stub(connection_->channel());
  const absl::Time give_up = absl::Now() + options_.patience;
  Response response;
  absl::Status status;
  do {
    CallContext context(options_);
    context.get()->set_deadline(absl::ToChronoTime(absl::Now() + options_.timeout));
    status = connection_->Explain((stub.*method)(context.get(), request, &response));
  } while (PauseToRetry(status, give_up, options_.stop));
  DF_RETURN_IF_ERROR(status);
  if constexpr (requires { response.receipt(); }) {
    if (!options_.home.empty()) KeepReceipt(options_.home, address(), response.receipt());
  }
  return response;
}

absl::StatusOr<v1::RegisterResponse> RegistryClient::Register(v1::RegisterRequest request) const {
  return Call(&RegistryStub::Register, std::move(request));
}

absl::StatusOr<v1::CheckInResponse> RegistryClient::CheckIn(v1::CheckInRequest request) const {
  return Call(&RegistryStub::CheckIn, std::move(request));
}

absl::StatusOr<v1::GetPlayerResponse> RegistryClient::GetPlayer(
    v1::GetPlayerRequest request) const {
  return Call(&RegistryStub::GetPlayer, std::move(request));
}

absl::StatusOr<v1::GetSeasonResponse> RegistryClient::GetSeason(
    v1::GetSeasonRequest request) const {
  return Call(&RegistryStub::GetSeason, std::move(request));
}

absl::StatusOr<v1::ListSeasonsResponse> RegistryClient::ListSeasons(
    v1::ListSeasonsRequest request) const {
  return Call(&RegistryStub::ListSeasons, std::move(request));
}

absl::StatusOr<v1::ListStandingsResponse> RegistryClient::ListStandings(
    v1::ListStandingsRequest request) const {
  return Call(&RegistryStub::ListStandings, std::move(request));
}

absl::StatusOr<v1::ListMatchesResponse> RegistryClient::ListMatches(
    v1::ListMatchesRequest request) const {
  return Call(&RegistryStub::ListMatches, std::move(request));
}

absl::StatusOr<v1::GetReplayResponse> RegistryClient::GetReplay(
    v1::GetReplayRequest request) const {
  return Call(&RegistryStub::GetReplay, std::move(request));
}

absl::StatusOr<v1::HeartbeatResponse> RegistryClient::Heartbeat(
    v1::HeartbeatRequest request) const {
  return Call(&RegistryStub::Heartbeat, std::move(request));
}

absl::StatusOr<v1::DisqualifyInactivePlayerResponse> RegistryClient::DisqualifyInactivePlayer(
    v1::DisqualifyInactivePlayerRequest request) const {
  return Call(&RegistryStub::DisqualifyInactivePlayer, std::move(request));
}

absl::StatusOr<v1::CreateSeasonResponse> RegistryClient::CreateSeason(
    v1::CreateSeasonRequest request) const {
  return Call(&AdminStub::CreateSeason, std::move(request));
}

absl::StatusOr<v1::UpdateSeasonResponse> RegistryClient::UpdateSeason(
    v1::UpdateSeasonRequest request) const {
  return Call(&AdminStub::UpdateSeason, std::move(request));
}

absl::StatusOr<v1::FundTreasuryResponse> RegistryClient::FundTreasury(
    v1::FundTreasuryRequest request) const {
  return Call(&AdminStub::FundTreasury, std::move(request));
}

absl::StatusOr<v1::EndSeasonResponse> RegistryClient::EndSeason(
    v1::EndSeasonRequest request) const {
  return Call(&AdminStub::EndSeason, std::move(request));
}

absl::StatusOr<v1::GrantOutageResponse> RegistryClient::GrantOutage(
    v1::GrantOutageRequest request) const {
  return Call(&AdminStub::GrantOutage, std::move(request));
}

absl::StatusOr<v1::HoldRoundsResponse> RegistryClient::HoldRounds(
    v1::HoldRoundsRequest request) const {
  return Call(&AdminStub::HoldRounds, std::move(request));
}

absl::StatusOr<v1::VoidMatchResponse> RegistryClient::VoidMatch(
    v1::VoidMatchRequest request) const {
  return Call(&AdminStub::VoidMatch, std::move(request));
}

absl::StatusOr<v1::BanPlayerResponse> RegistryClient::BanPlayer(
    v1::BanPlayerRequest request) const {
  return Call(&AdminStub::BanPlayer, std::move(request));
}

absl::StatusOr<v1::UnbanPlayerResponse> RegistryClient::UnbanPlayer(
    v1::UnbanPlayerRequest request) const {
  return Call(&AdminStub::UnbanPlayer, std::move(request));
}

absl::StatusOr<v1::AdjustPointsResponse> RegistryClient::AdjustPoints(
    v1::AdjustPointsRequest request) const {
  return Call(&AdminStub::AdjustPoints, std::move(request));
}

absl::StatusOr<v1::RenamePlayerResponse> RegistryClient::RenamePlayer(
    v1::RenamePlayerRequest request) const {
  return Call(&AdminStub::RenamePlayer, std::move(request));
}

absl::StatusOr<v1::AnnounceResponse> RegistryClient::Announce(v1::AnnounceRequest request) const {
  return Call(&AdminStub::Announce, std::move(request));
}

absl::StatusOr<v1::FinaliseSeasonResponse> RegistryClient::FinaliseSeason(
    v1::FinaliseSeasonRequest request) const {
  return Call(&AdminStub::FinaliseSeason, std::move(request));
}

absl::StatusOr<v1::CreateInvitesResponse> RegistryClient::CreateInvites(
    v1::CreateInvitesRequest request) const {
  return Call(&AdminStub::CreateInvites, std::move(request));
}

absl::StatusOr<v1::ListInvitesResponse> RegistryClient::ListInvites(
    v1::ListInvitesRequest request) const {
  return Call(&AdminStub::ListInvites, std::move(request));
}

absl::StatusOr<v1::RevokeInvitesResponse> RegistryClient::RevokeInvites(
    v1::RevokeInvitesRequest request) const {
  return Call(&AdminStub::RevokeInvites, std::move(request));
}

absl::StatusOr<v1::ListPlayersResponse> RegistryClient::ListPlayers(
    v1::ListPlayersRequest request) const {
  return Call(&AdminStub::ListPlayers, std::move(request));
}

absl::StatusOr<v1::ResetTokenResponse> RegistryClient::ResetToken(
    v1::ResetTokenRequest request) const {
  return Call(&AdminStub::ResetToken, std::move(request));
}

absl::StatusOr<v1::IssueTokenResponse> RegistryClient::IssueToken(
    v1::IssueTokenRequest request) const {
  return Call(&AdminStub::IssueToken, std::move(request));
}

absl::StatusOr<v1::RevokeTokenResponse> RegistryClient::RevokeToken(
    v1::RevokeTokenRequest request) const {
  return Call(&AdminStub::RevokeToken, std::move(request));
}

absl::StatusOr<v1::ListTokensResponse> RegistryClient::ListTokens(
    v1::ListTokensRequest request) const {
  return Call(&AdminStub::ListTokens, std::move(request));
}

absl::StatusOr<v1::PruneReplaysResponse> RegistryClient::PruneReplays(
    v1::PruneReplaysRequest request) const {
  return Call(&AdminStub::PruneReplays, std::move(request));
}

absl::StatusOr<v1::SetRandomResponse> RegistryClient::SetRandom(
    v1::SetRandomRequest request) const {
  return Call(&AdminStub::SetRandom, std::move(request));
}

absl::StatusOr<v1::SubmitResponse> RegistryClient::Submit(v1::SubmitRequest request) const {
  return Call(&SubmissionStub::Submit, std::move(request));
}

absl::StatusOr<v1::ListVersionsResponse> RegistryClient::ListVersions(
    v1::ListVersionsRequest request) const {
  return Call(&SubmissionStub::ListVersions, std::move(request));
}

absl::StatusOr<v1::GetVersionResponse> RegistryClient::GetVersion(
    v1::GetVersionRequest request) const {
  return Call(&SubmissionStub::GetVersion, std::move(request));
}

absl::StatusOr<v1::GetBotLogResponse> RegistryClient::GetBotLog(
    v1::GetBotLogRequest request) const {
  return Call(&SubmissionStub::GetBotLog, std::move(request));
}

absl::StatusOr<v1::ListLanguagesResponse> RegistryClient::ListLanguages(
    v1::ListLanguagesRequest request) const {
  return Call(&SubmissionStub::ListLanguages, std::move(request));
}

absl::StatusOr<v1::AwaitWorkResponse> RegistryClient::AwaitWork(
    v1::AwaitWorkRequest request) const {
  return Call(&RunnerStub::AwaitWork, std::move(request));
}

absl::StatusOr<v1::FinishCheckResponse> RegistryClient::FinishCheck(
    v1::FinishCheckRequest request) const {
  return Call(&RunnerStub::FinishCheck, std::move(request));
}

absl::StatusOr<v1::GetBuildResponse> RegistryClient::GetBuild(v1::GetBuildRequest request) const {
  return Call(&RunnerStub::GetBuild, std::move(request));
}

absl::StatusOr<v1::StoreBotLogsResponse> RegistryClient::StoreBotLogs(
    v1::StoreBotLogsRequest request) const {
  return Call(&RunnerStub::StoreBotLogs, std::move(request));
}

absl::StatusOr<v1::Assignment> RegistryClient::AwaitSeat(
    v1::AwaitSeatRequest request, const std::function<void(const v1::Waiting&)>& on_waiting) const {
  CompleteRequest(options_, request);
  CallContext context(options_);
  RegistryStub stub(connection_->channel());
  std::optional<v1::Assignment> seat;
  DF_RETURN_IF_ERROR(ReadToEnd(*connection_, context, *stub.AwaitSeat(context.get(), request),
                               [&](const v1::AwaitSeatResponse& news) {
                                 if (news.has_seat()) seat = news.seat();
                                 if (news.has_waiting()) on_waiting(news.waiting());
                                 return absl::OkStatus();
                               }));
  if (!seat) return absl::UnavailableError("the registry ended the wait without giving a seat");
  return *seat;
}

absl::Status RegistryClient::WatchEvents(
    v1::WatchEventsRequest request,
    const std::function<absl::Status(const v1::WatchEventsResponse&)>& on_events) const {
  CompleteRequest(options_, request);
  RegistryStub stub(connection_->channel());
  absl::Time give_up = absl::Now() + options_.patience;
  absl::Status handled;
  const auto handle = [&](const v1::WatchEventsResponse& run) {
    request.set_after_event(request.after_event() + run.events_size() + run.stored_size());
    if (request.season() == 0) request.set_season(run.receipt().season());
    handled = on_events(run);
    give_up = request.follow() ? absl::InfiniteFuture() : absl::Now() + options_.patience;
    return handled;
  };
  absl::Status status;
  do {
    CallContext context(options_);
    status = ReadToEnd(*connection_, context, *stub.WatchEvents(context.get(), request), handle);
  } while (handled.ok() && PauseToRetry(status, give_up, options_.stop));
  return status;
}

}  // namespace darkforest
