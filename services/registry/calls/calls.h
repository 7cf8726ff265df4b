#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "darkforest/v1/runner_service.pb.h"
#include "darkforest/v1/submission_service.pb.h"
#include "services/registry/calls/call.h"
#include "services/registry/calls/seat_waits.h"
#include "services/registry/calls/simple_call.h"
#include "services/registry/log/bot_store.h"
#include "services/registry/rules/present_names.h"
#include "services/registry/rules/submissions.h"

// What each RPC on one season does. Those that take a ReadContext cannot change it.
namespace darkforest::registry {

// How a log stood when a watcher was let in.
struct WatchedLog {
  v1::Receipt head;
  std::shared_ptr<const PresentNames> names;
};

// In public_calls.cc.
absl::StatusOr<Draft<v1::GetPlayerResponse>> Handle(const ReadContext&,
                                                    const v1::GetPlayerRequest&);
absl::StatusOr<Draft<v1::GetSeasonResponse>> Handle(const ReadContext&,
                                                    const v1::GetSeasonRequest&);
absl::StatusOr<v1::ListStandingsResponse> Handle(const ReadContext&,
                                                 const v1::ListStandingsRequest&);
absl::StatusOr<Draft<v1::ListMatchesResponse>> Handle(const ReadContext&,
                                                      const v1::ListMatchesRequest&);
absl::StatusOr<Draft<v1::GetReplayResponse>> Handle(const ReadContext&,
                                                    const v1::GetReplayRequest&);
// EventReader has the events.
absl::StatusOr<WatchedLog> Handle(const ReadContext&, const v1::WatchEventsRequest&);
absl::StatusOr<v1::DisqualifyInactivePlayerResponse> Handle(
    BatchContext&, const v1::DisqualifyInactivePlayerRequest&);

// In admin_calls.cc.
absl::StatusOr<v1::UpdateSeasonResponse> Handle(BatchContext&, const v1::UpdateSeasonRequest&);
absl::StatusOr<v1::FundTreasuryResponse> Handle(BatchContext&, const v1::FundTreasuryRequest&);
absl::StatusOr<v1::EndSeasonResponse> Handle(BatchContext&, const v1::EndSeasonRequest&);
absl::StatusOr<v1::GrantOutageResponse> Handle(BatchContext&, const v1::GrantOutageRequest&);
absl::StatusOr<v1::HoldRoundsResponse> Handle(BatchContext&, const v1::HoldRoundsRequest&);
absl::StatusOr<v1::VoidMatchResponse> Handle(BatchContext&, const v1::VoidMatchRequest&);
absl::StatusOr<v1::BanPlayerResponse> Handle(BatchContext&, const v1::BanPlayerRequest&);
absl::StatusOr<v1::UnbanPlayerResponse> Handle(BatchContext&, const v1::UnbanPlayerRequest&);
absl::StatusOr<v1::AdjustPointsResponse> Handle(BatchContext&, const v1::AdjustPointsRequest&);
absl::StatusOr<v1::RenamePlayerResponse> Handle(BatchContext&, const v1::RenamePlayerRequest&);
absl::StatusOr<v1::AnnounceResponse> Handle(BatchContext&, const v1::AnnounceRequest&);
absl::StatusOr<v1::FinaliseSeasonResponse> Handle(BatchContext&, const v1::FinaliseSeasonRequest&);
absl::StatusOr<v1::CreateInvitesResponse> Handle(BatchContext&, const v1::CreateInvitesRequest&);
absl::StatusOr<v1::ResetTokenResponse> Handle(BatchContext&, const v1::ResetTokenRequest&);
absl::StatusOr<v1::IssueTokenResponse> Handle(BatchContext&, const v1::IssueTokenRequest&);
absl::StatusOr<v1::RevokeTokenResponse> Handle(BatchContext&, const v1::RevokeTokenRequest&);
absl::StatusOr<v1::ListTokensResponse> Handle(const ReadContext&, const v1::ListTokensRequest&);
absl::StatusOr<v1::PruneReplaysResponse> Handle(BatchContext&, const v1::PruneReplaysRequest&);
absl::StatusOr<v1::SetRandomResponse> Handle(BatchContext&, const v1::SetRandomRequest&);

// In entry_calls.cc.
absl::StatusOr<Draft<v1::ListPlayersResponse>> Handle(const ReadContext&,
                                                      const v1::ListPlayersRequest&);
absl::StatusOr<v1::ListInvitesResponse> Handle(const ReadContext&, const v1::ListInvitesRequest&);
absl::StatusOr<v1::RevokeInvitesResponse> Handle(BatchContext&, const v1::RevokeInvitesRequest&);

// In submission_calls.cc.

// A Submit goes in three steps, so that its files are not hashed and packed on the log's thread,
// nor at all for a stranger: UploadLimitRequest gives the most that they may take, PrepareUpload
// does that work, and the Upload is the request that is decided.
struct UploadLimitRequest {
  uint32_t season() const { return in_season; }

  uint32_t in_season = 0;
};
struct Upload {
  uint32_t season() const { return in_season; }

  uint32_t in_season = 0;
  // Unless it is unset, the player goes back to this version, and there are no files.
  std::optional<uint32_t> earlier_version;
  FilesDigest digest;
  std::string packed;
};
absl::StatusOr<int64_t> Handle(const ReadContext&, const UploadLimitRequest&);
absl::StatusOr<Upload> PrepareUpload(const v1::SubmitRequest& request, int64_t most_bytes);
absl::StatusOr<v1::SubmitResponse> Handle(BatchContext&, const Upload&);

absl::StatusOr<v1::ListVersionsResponse> Handle(const ReadContext&, const v1::ListVersionsRequest&);
absl::StatusOr<Draft<v1::GetVersionResponse>> Handle(const ReadContext&,
                                                     const v1::GetVersionRequest&);
absl::StatusOr<Draft<v1::GetBotLogResponse>> Handle(const ReadContext&,
                                                    const v1::GetBotLogRequest&);

// Asks for the check that `seen` shows. The answer is empty if the runner does not get it.
struct ClaimCheckRequest {
  uint32_t season() const { return seen.id.season; }

  CheckRow seen;
  std::string runner_id;
};
absl::StatusOr<Draft<v1::AwaitWorkResponse>> Handle(BatchContext&, const ClaimCheckRequest&);
absl::StatusOr<v1::FinishCheckResponse> Handle(BatchContext&, const v1::FinishCheckRequest&);
absl::StatusOr<Draft<v1::GetBuildResponse>> Handle(const ReadContext&, const v1::GetBuildRequest&);

// The call for any request that has a Handle.
template <typename Request, typename Response>
std::unique_ptr<Call> MakeCall(const Caller& caller, Request request, Done<Response> done) {
  Route route = {.caller = caller};
  if constexpr (requires { request.id(); }) {
    route.season = request.id().season();
  } else {
    route.season = request.season();
  }
  if constexpr (requires { request.token(); }) route.new_token = request.token();
  route.lists = requires { request.page_size(); };
  auto decide = [request = std::move(request)](
                    auto& found) -> decltype(Handle(found, std::declval<const Request&>())) {
    return Handle(found, request);
  };
  return MakeSimpleCall(std::move(route), std::move(decide), std::move(done));
}

// The call that stores a match's last write, for Hosting::Finish. In admin_calls.cc.
std::unique_ptr<Call> MakeFinishCall(std::shared_ptr<const v1::TickWrite> write,
                                     Done<v1::TickAck> done);

// In player_calls.cc.

// `ctfd` is the account that the season's CTFd site vouched for, if it did.
std::unique_ptr<Call> MakeCall(const Caller& caller, v1::RegisterRequest request,
                               Done<v1::RegisterResponse> done,
                               std::optional<v1::CtfdAccount> ctfd = std::nullopt);
std::unique_ptr<Call> MakeCall(const Caller& caller, v1::GetPlayerRequest request,
                               Done<v1::GetPlayerResponse> done);
std::unique_ptr<Call> MakeCall(const Caller& caller, v1::CheckInRequest request,
                               Done<v1::CheckInResponse> done);
std::unique_ptr<Call> MakeCall(const Caller& caller, const v1::AwaitSeatRequest& request,
                               std::shared_ptr<SeatStream> stream);

}  // namespace darkforest::registry
