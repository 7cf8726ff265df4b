#include "services/registry/calls/carry_over.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "services/registry/calls/dispatcher.h"
#include "services/registry/calls/simple_call.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/invites.h"
#include "services/registry/rules/referee.h"

namespace darkforest::registry {
namespace {

bool ChangesAccess(const v1::Event& event) {
  return event.has_banned() || event.has_unbanned() || event.has_token_reset() ||
         event.has_token_issued() || event.has_token_revoked() || event.has_invites_revoked();
}

absl::Status AddChangesIn(const LogRow& row, std::vector<AccessChange>& changes) {
  for (int i = 0; i < row.stored.events_size(); ++i) {
    AccessChange change;
    DF_RETURN_IF_ERROR(row.Parse(row.first_event + i, change.event));
    if (ChangesAccess(change.event) && change.secrets.ParseFromString(row.stored.secrets(i))) {
      changes.push_back(std::move(change));
    }
  }
  return absl::OkStatus();
}

absl::Status OtherDatabase(uint32_t season) {
  return Refusal(absl::StatusCode::kFailedPrecondition, "other_database", "its season ", season,
                 " does not go on from the backup's; name the database that the backup was taken "
                 "from, or give `lost`");
}

// It reads a row at a time, so that `changes` has all that comes before any damage.
absl::Status ReadChangesAfter(Store& store, uint32_t season, const LogTip& tip,
                              std::vector<AccessChange>& changes) {
  for (uint64_t next = tip.event;;) {
    DF_ASSIGN_OR_RETURN(const std::vector<StoredBatch> more, store.ReadBatches(season, next, 1));
    if (more.empty()) return next == tip.event ? OtherDatabase(season) : absl::OkStatus();
    DF_ASSIGN_OR_RETURN(const std::vector<LogRow> rows, ReadRows(store, season, next, 1));
    if (next != tip.event) {
      DF_RETURN_IF_ERROR(AddChangesIn(rows.front(), changes));
    } else if (rows.front().tip != tip) {
      return OtherDatabase(season);
    }
    next = rows.front().tip.event + 1;
  }
}

// Leaves in `secrets` only the invites that the season has.
Decision DecideAgain(const Season& season, const v1::Event& event, v1::EventSecrets& secrets) {
  switch (event.kind_case()) {
    case v1::Event::kBanned:
      return DecideBan(season, PlayerOf(event.banned()), event.banned().reason());
    case v1::Event::kUnbanned:
      return DecideUnban(season, PlayerOf(event.unbanned()), event.unbanned().reason());
    case v1::Event::kTokenReset:
      return DecideTokenReset(season, PlayerOf(event.token_reset()));
    case v1::Event::kTokenIssued:
      return DecideTokenIssue(season, event.token_issued().label(), event.token_issued().role());
    case v1::Event::kTokenRevoked:
      return DecideTokenRevocation(season, event.token_revoked().label());
    default:
      for (const v1::StoredInvite& invite : std::exchange(*secrets.mutable_invites(), {})) {
        if (season.FindInvite(BytesOrZeros(invite.hash()))) *secrets.add_invites() = invite;
      }
      if (secrets.invites().empty()) return absl::NotFoundError("the backup lacks these invites");
      return DecideInviteRevocation(season, secrets.invites_size(),
                                    event.invites_revoked().reason());
  }
}

absl::Status MakeAgain(SeasonTransaction& txn, const AccessChange& change) {
  const Instant now = txn.Begin();
  v1::EventSecrets secrets = change.secrets;
  Decision decision = DecideAgain(txn.season(), change.event, secrets);
  return txn.Conclude(std::move(decision), now, secrets);
}

}  // namespace

absl::StatusOr<LaterChanges> ReadLaterChanges(Store& replaced,
                                              const std::map<uint32_t, LogTip>& backup) {
  LaterChanges later;
  for (const auto& [season, tip] : backup) {
    std::vector<AccessChange> changes;
    const absl::Status read = ReadChangesAfter(replaced, season, tip, changes);
    if (!IsDamage(read)) DF_RETURN_IF_ERROR(read);
    if (!read.ok()) {
      later.gaps.push_back(absl::StrCat("season ", season, " could not be read to its end"));
    }
    if (!changes.empty()) later.by_season[season] = std::move(changes);
  }
  return later;
}

absl::StatusOr<CarriedOver> CarryOver(const LaterChanges& changes, Store& restored,
                                      const Bytes32& seed) {
  Observer silent;
  Dispatcher dispatcher(restored, silent, {.seed = seed});
  CarriedOver carried;
  absl::Status status;
  for (const auto& in_season : changes.by_season) {
    const auto make_all = [&](BatchContext& batch) -> absl::StatusOr<v1::Receipt> {
      for (const AccessChange& change : in_season.second) {
        if (MakeAgain(batch.txn, change).ok()) {
          ++carried.made;
        } else {
          carried.left_out.push_back(change.event);
        }
      }
      return batch.Receipt();
    };
    DF_RETURN_IF_ERROR(dispatcher.Refresh());
    dispatcher.Submit(MakeSimpleCall<v1::Receipt>(
        {.season = in_season.first}, make_all,
        [&status](const absl::StatusOr<v1::Receipt>& made) { status.Update(made.status()); }));
    dispatcher.Work();
  }
  DF_RETURN_IF_ERROR(status);
  return carried;
}

}  // namespace darkforest::registry
