// What the admin asks of a season as its referee.

#include "common/base/status.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/identities.h"
#include "services/registry/rules/new_names.h"
#include "services/registry/rules/referee.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

// Concludes once what `decide` gives for the player whom `request` names.
absl::StatusOr<PlayerNumber> ConcludeOnPlayer(SeasonTransaction& txn, const auto& request,
                                              const auto& decide) {
  const Instant now = txn.Begin();
  DF_ASSIGN_OR_RETURN(const PlayerNumber player, FindPlayer(txn.season(), request.player()));
  DF_RETURN_IF_ERROR(ConcludeOnce(txn, request.request_id(), decide(player), now));
  return player;
}

}  // namespace

absl::StatusOr<PlayerNumber> BanPlayer(SeasonTransaction& txn,
                                       const v1::BanPlayerRequest& request) {
  const Season& season = txn.season();
  // A second ban is logged only so that its late retry cannot undo an unban.
  const bool logs_a_repeat =
      !request.request_id().empty() && season.rules_version() >= 2 && !season.finalised();
  absl::StatusOr<PlayerNumber> named = FindPlayer(season, request.player());
  if (named.ok() && season.roster()[*named].banned && !logs_a_repeat) return named;
  return ConcludeOnPlayer(txn, request, [&](PlayerNumber player) {
    return DecideBan(season, player, request.reason());
  });
}

absl::StatusOr<PlayerNumber> UnbanPlayer(SeasonTransaction& txn,
                                         const v1::UnbanPlayerRequest& request) {
  return ConcludeOnPlayer(txn, request, [&](PlayerNumber player) {
    return DecideUnban(txn.season(), player, request.reason());
  });
}

absl::StatusOr<PlayerNumber> AdjustPoints(SeasonTransaction& txn,
                                          const v1::AdjustPointsRequest& request) {
  return ConcludeOnPlayer(txn, request, [&](PlayerNumber player) -> Decision {
    // The audit shares DecideAdjustment, and must still pass a stored log that has one of these.
    if (txn.season().is_rated()) {
      return NotNow("rated_season",
                    "this season is ranked by rating, which points do not change; void the "
                    "matches in question, or ban the player");
    }
    return DecideAdjustment(txn.season(), player, request.points(), request.reason());
  });
}

absl::StatusOr<PlayerNumber> RenamePlayer(SeasonTransaction& txn,
                                          const v1::RenamePlayerRequest& request) {
  return ConcludeOnPlayer(txn, request, [&](PlayerNumber player) -> Decision {
    DF_ASSIGN_OR_RETURN(v1::Event event,
                        DecideRenaming(txn.season(), player, request.name(), request.reason()));
    DF_RETURN_IF_ERROR(CheckNewName(txn.season(), event.renamed().name(), player));
    return event;
  });
}

absl::Status Announce(SeasonTransaction& txn, const v1::AnnounceRequest& request) {
  const Instant now = txn.Begin();
  return ConcludeOnce(txn, request.request_id(), DecideAnnouncement(txn.season(), request.text()),
                      now);
}

absl::Status FinaliseSeason(SeasonTransaction& txn, const v1::FinaliseSeasonRequest& request) {
  const Instant now = txn.Begin();
  if (txn.season().finalised()) return absl::OkStatus();
  return txn.Conclude(DecideFinalising(txn.season(), request.reason()), now);
}

}  // namespace darkforest::registry
