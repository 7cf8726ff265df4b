#include <memory>
#include <utility>
#include <vector>

#include "common/core/status.h"
#include "services/registry/calls/calls.h"
#include "services/registry/leases/lease_updater.h"
#include "services/registry/rules/commands.h"

namespace darkforest::registry {
namespace {

// The response to a command that came to `status`: a receipt, and the season if it has one.
template <typename Response>
absl::StatusOr<Response> Confirm(const Batch& batch, const absl::Status& status) {
  DF_RETURN_IF_ERROR(status);
  Response response;
  *response.mutable_receipt() = batch.Receipt();
  if constexpr (requires { response.season(); }) *response.mutable_season() = batch.Describe();
  return response;
}

// The same for a command on one player.
template <typename Response>
absl::StatusOr<Response> ConfirmFor(const Batch& batch,
                                    const absl::StatusOr<PlayerNumber>& player) {
  DF_ASSIGN_OR_RETURN(Response response, Confirm<Response>(batch, player.status()));
  *response.mutable_player() = DescribePlayer(batch.season, *player, batch.now);
  return response;
}

}  // namespace

absl::StatusOr<v1::UpdateSeasonResponse> Handle(Batch& batch,
                                                const v1::UpdateSeasonRequest& request) {
  return Confirm<v1::UpdateSeasonResponse>(batch, UpdateSeason(batch.turn, request));
}

absl::StatusOr<v1::FundTreasuryResponse> Handle(Batch& batch,
                                                const v1::FundTreasuryRequest& request) {
  return Confirm<v1::FundTreasuryResponse>(batch, FundTreasury(batch.turn, request));
}

absl::StatusOr<v1::EndSeasonResponse> Handle(Batch& batch, const v1::EndSeasonRequest&) {
  return Confirm<v1::EndSeasonResponse>(batch, EndSeason(batch.turn));
}

absl::StatusOr<v1::GrantOutageResponse> Handle(Batch& batch,
                                               const v1::GrantOutageRequest& request) {
  return Confirm<v1::GrantOutageResponse>(batch, GrantOutage(batch.turn, request));
}

absl::StatusOr<v1::HoldRoundsResponse> Handle(Batch& batch, const v1::HoldRoundsRequest& request) {
  return Confirm<v1::HoldRoundsResponse>(batch, HoldRounds(batch.turn, request));
}

absl::StatusOr<v1::VoidMatchResponse> Handle(Batch& batch, const v1::VoidMatchRequest& request) {
  return Confirm<v1::VoidMatchResponse>(batch,
                                        VoidMatch(batch.turn, request.match(), request.reason()));
}

absl::StatusOr<v1::BanPlayerResponse> Handle(Batch& batch, const v1::BanPlayerRequest& request) {
  return ConfirmFor<v1::BanPlayerResponse>(batch, BanPlayer(batch.turn, request));
}

absl::StatusOr<v1::CreateInvitesResponse> Handle(Batch& batch,
                                                 const v1::CreateInvitesRequest& request) {
  return Confirm<v1::CreateInvitesResponse>(batch, CreateInvites(batch.turn, request));
}

absl::StatusOr<v1::ResetTokenResponse> Handle(Batch& batch, const v1::ResetTokenRequest& request) {
  return ConfirmFor<v1::ResetTokenResponse>(batch, ResetToken(batch.turn, request));
}

absl::StatusOr<v1::IssueTokenResponse> Handle(Batch& batch, const v1::IssueTokenRequest& request) {
  return Confirm<v1::IssueTokenResponse>(batch, IssueToken(batch.turn, request));
}

absl::StatusOr<v1::RevokeTokenResponse> Handle(Batch& batch,
                                               const v1::RevokeTokenRequest& request) {
  return Confirm<v1::RevokeTokenResponse>(batch, RevokeToken(batch.turn, request));
}

absl::StatusOr<v1::ListTokensResponse> Handle(const Reading& reading,
                                              const v1::ListTokensRequest&) {
  v1::ListTokensResponse response;
  for (const v1::StoredToken& token : reading.season.facts().tokens()) {
    *response.add_tokens() = token.issued();
  }
  return response;
}

absl::StatusOr<v1::PruneReplaysResponse> Handle(Batch& batch,
                                                const v1::PruneReplaysRequest& request) {
  DF_ASSIGN_OR_RETURN(const std::vector<uint32_t> pruned, PruneReplays(batch.turn, request));
  for (const uint32_t match : pruned) batch.matches.DeleteReplay(match);
  v1::PruneReplaysResponse response;
  response.set_pruned(pruned.size());
  *response.mutable_receipt() = batch.Receipt();
  return response;
}

absl::StatusOr<v1::SetRandomResponse> Handle(Batch& batch, const v1::SetRandomRequest& request) {
  DF_ASSIGN_OR_RETURN(const uint32_t released, SetRandom(batch.turn, request.random()));
  v1::SetRandomResponse response;
  response.set_released(released);
  *response.mutable_receipt() = batch.Receipt();
  return response;
}

std::unique_ptr<Call> MakeFinishCall(std::shared_ptr<const v1::TickWrite> write,
                                     Done<v1::WriteOutcome> done) {
  Route route = {write->lease().season()};
  auto decide = [write = std::move(write)](Batch& batch) {
    return batch.matches.Finish(batch.turn, *write);
  };
  return MakeSimpleCall(std::move(route), std::move(decide), std::move(done));
}

}  // namespace darkforest::registry
