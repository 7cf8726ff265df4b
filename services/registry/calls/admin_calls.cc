#include <memory>
#include <utility>

#include "common/base/status.h"
#include "services/registry/calls/calls.h"
#include "services/registry/leases/lease_updater.h"
#include "services/registry/rules/commands.h"

namespace darkforest::registry {
namespace {

// The response to a command that came to `status`: a receipt, and the season if it has one.
template <typename Response>
absl::StatusOr<Response> Confirm(const BatchContext& batch, const absl::Status& status) {
  DF_RETURN_IF_ERROR(status);
  Response response;
  *response.mutable_receipt() = batch.Receipt();
  if constexpr (requires { response.season(); }) *response.mutable_season() = batch.Describe();
  return response;
}

// The same for a command on one player.
template <typename Response>
absl::StatusOr<Response> ConfirmFor(const BatchContext& batch,
                                    const absl::StatusOr<PlayerNumber>& player) {
  DF_ASSIGN_OR_RETURN(Response response, Confirm<Response>(batch, player.status()));
  *response.mutable_player() = DescribePlayer(batch.season, *player, batch.now);
  return response;
}

}  // namespace

absl::StatusOr<v1::UpdateSeasonResponse> Handle(BatchContext& batch,
                                                const v1::UpdateSeasonRequest& request) {
  return Confirm<v1::UpdateSeasonResponse>(batch, UpdateSeason(batch.txn, request));
}

absl::StatusOr<v1::FundTreasuryResponse> Handle(BatchContext& batch,
                                                const v1::FundTreasuryRequest& request) {
  return Confirm<v1::FundTreasuryResponse>(batch, FundTreasury(batch.txn, request));
}

absl::StatusOr<v1::EndSeasonResponse> Handle(BatchContext& batch, const v1::EndSeasonRequest&) {
  return Confirm<v1::EndSeasonResponse>(batch, EndSeason(batch.txn));
}

absl::StatusOr<v1::GrantOutageResponse> Handle(BatchContext& batch,
                                               const v1::GrantOutageRequest& request) {
  return Confirm<v1::GrantOutageResponse>(batch, GrantOutage(batch.txn, request));
}

absl::StatusOr<v1::HoldRoundsResponse> Handle(BatchContext& batch,
                                              const v1::HoldRoundsRequest& request) {
  return Confirm<v1::HoldRoundsResponse>(batch, HoldRounds(batch.txn, request));
}

absl::StatusOr<v1::VoidMatchResponse> Handle(BatchContext& batch,
                                             const v1::VoidMatchRequest& request) {
  return Confirm<v1::VoidMatchResponse>(batch,
                                        VoidMatch(batch.txn, request.match(), request.reason()));
}

absl::StatusOr<v1::BanPlayerResponse> Handle(BatchContext& batch,
                                             const v1::BanPlayerRequest& request) {
  return ConfirmFor<v1::BanPlayerResponse>(batch, BanPlayer(batch.txn, request));
}

absl::StatusOr<v1::UnbanPlayerResponse> Handle(BatchContext& batch,
                                               const v1::UnbanPlayerRequest& request) {
  return ConfirmFor<v1::UnbanPlayerResponse>(batch, UnbanPlayer(batch.txn, request));
}

absl::StatusOr<v1::AdjustPointsResponse> Handle(BatchContext& batch,
                                                const v1::AdjustPointsRequest& request) {
  return ConfirmFor<v1::AdjustPointsResponse>(batch, AdjustPoints(batch.txn, request));
}

absl::StatusOr<v1::RenamePlayerResponse> Handle(BatchContext& batch,
                                                const v1::RenamePlayerRequest& request) {
  return ConfirmFor<v1::RenamePlayerResponse>(batch, RenamePlayer(batch.txn, request));
}

absl::StatusOr<v1::AnnounceResponse> Handle(BatchContext& batch,
                                            const v1::AnnounceRequest& request) {
  return Confirm<v1::AnnounceResponse>(batch, Announce(batch.txn, request));
}

absl::StatusOr<v1::FinaliseSeasonResponse> Handle(BatchContext& batch,
                                                  const v1::FinaliseSeasonRequest& request) {
  return Confirm<v1::FinaliseSeasonResponse>(batch, FinaliseSeason(batch.txn, request));
}

absl::StatusOr<v1::CreateInvitesResponse> Handle(BatchContext& batch,
                                                 const v1::CreateInvitesRequest& request) {
  return Confirm<v1::CreateInvitesResponse>(batch, CreateInvites(batch.txn, request));
}

absl::StatusOr<v1::ResetTokenResponse> Handle(BatchContext& batch,
                                              const v1::ResetTokenRequest& request) {
  return ConfirmFor<v1::ResetTokenResponse>(batch, ResetToken(batch.txn, request));
}

absl::StatusOr<v1::IssueTokenResponse> Handle(BatchContext& batch,
                                              const v1::IssueTokenRequest& request) {
  return Confirm<v1::IssueTokenResponse>(batch, IssueToken(batch.txn, request));
}

absl::StatusOr<v1::RevokeTokenResponse> Handle(BatchContext& batch,
                                               const v1::RevokeTokenRequest& request) {
  return Confirm<v1::RevokeTokenResponse>(batch, RevokeToken(batch.txn, request));
}

absl::StatusOr<v1::ListTokensResponse> Handle(const ReadContext& context,
                                              const v1::ListTokensRequest&) {
  v1::ListTokensResponse response;
  for (const v1::StoredToken& token : context.season.facts().tokens()) {
    *response.add_tokens() = token.issued();
  }
  return response;
}

absl::StatusOr<v1::PruneReplaysResponse> Handle(BatchContext& batch,
                                                const v1::PruneReplaysRequest& request) {
  DF_ASSIGN_OR_RETURN(const uint32_t pruned, batch.matches.Prune(batch.txn, request));
  v1::PruneReplaysResponse response;
  response.set_pruned(pruned);
  *response.mutable_receipt() = batch.Receipt();
  return response;
}

absl::StatusOr<v1::SetRandomResponse> Handle(BatchContext& batch,
                                             const v1::SetRandomRequest& request) {
  DF_ASSIGN_OR_RETURN(const uint32_t released, SetRandom(batch.txn, request.random()));
  v1::SetRandomResponse response;
  response.set_released(released);
  *response.mutable_receipt() = batch.Receipt();
  return response;
}

std::unique_ptr<Call> MakeFinishCall(std::shared_ptr<const v1::TickWrite> write,
                                     Done<v1::TickAck> done) {
  Route route = {.season = write->lease().season(), .finishes = write->lease().match()};
  auto decide = [write = std::move(write)](BatchContext& batch) -> absl::StatusOr<v1::TickAck> {
    DF_ASSIGN_OR_RETURN(const v1::WriteOutcome outcome, batch.matches.Finish(batch.txn, *write));
    v1::TickAck ack;
    ack.set_outcome(outcome);
    ack.set_frozen(batch.season.frozen());
    return ack;
  };
  return MakeSimpleCall(std::move(route), std::move(decide), std::move(done));
}

}  // namespace darkforest::registry
