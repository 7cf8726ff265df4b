#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/rules/season_transaction.h"

// Everything that can be asked of a season. Each command settles what is due, checks its request in
// full, and records its event and what follows from it, such as the end. A retry succeeds and
// records nothing. The caller checks roles, picks the season and adds receipts.
namespace darkforest::registry {

// Players.

// If registration is by CTFd, `ctfd` is the account that the site vouched for, and the request's
// name is that account's, of any length.
absl::StatusOr<v1::RegisterResponse> Register(SeasonTransaction& txn,
                                              const v1::RegisterRequest& request,
                                              const std::optional<v1::CtfdAccount>& ctfd = {});

// Gives the player a new secret and nonce if theirs is stale, and returns whether it was.
bool ReplaceStaleSecret(SeasonTransaction& txn, PlayerNumber player);

// If neither field is set the check-in is queued for the sequencer, and its answer is the player's
// next CheckedIn or CheckInDropped event, which any replica may record.
struct CheckInResult {
  // The CheckedIn event, if it rolled.
  std::optional<v1::Event> rolled;
  // For a retry, the number of the CheckedIn event that answers it.
  uint64_t repeat_of = 0;
};
absl::StatusOr<CheckInResult> CheckIn(SeasonTransaction& txn, PlayerNumber player,
                                      const v1::CheckInRequest& request);

// The answers that those two kinds of event stand for.
v1::CheckInResponse CheckInReply(v1::Event checked_in, bool repeat);
absl::Status CheckInRefusal(const v1::CheckInDropped& dropped);

// Refuses with `still_active` unless the player, a name or an address, is out.
absl::StatusOr<PlayerNumber> DisqualifyInactivePlayer(SeasonTransaction& txn,
                                                      absl::string_view player);

// The sequencer. Returns how many queued check-ins the value decided.
absl::StatusOr<uint32_t> SetRandom(SeasonTransaction& txn, const v1::RandomSet& random);

// The admin.

// Concludes a decision under its request_id, unless the log has that already. One that changes
// nothing is logged too, or its late duplicate could undo a newer call.
absl::Status ConcludeOnce(SeasonTransaction& txn, const std::string& request_id, Decision decision,
                          Instant now);

// The transaction's season must be empty. Season::HasRequest finds the season that a retry means.
absl::Status CreateSeason(SeasonTransaction& txn, uint32_t id,
                          const v1::CreateSeasonRequest& request);
absl::Status UpdateSeason(SeasonTransaction& txn, const v1::UpdateSeasonRequest& request);
absl::Status FundTreasury(SeasonTransaction& txn, const v1::FundTreasuryRequest& request);
absl::Status EndSeason(SeasonTransaction& txn);
absl::Status GrantOutage(SeasonTransaction& txn, const v1::GrantOutageRequest& request);
absl::Status HoldRounds(SeasonTransaction& txn, const v1::HoldRoundsRequest& request);
absl::Status CreateInvites(SeasonTransaction& txn, const v1::CreateInvitesRequest& request);
absl::StatusOr<PlayerNumber> ResetToken(SeasonTransaction& txn,
                                        const v1::ResetTokenRequest& request);
absl::Status IssueToken(SeasonTransaction& txn, const v1::IssueTokenRequest& request);
absl::Status RevokeToken(SeasonTransaction& txn, const v1::RevokeTokenRequest& request);
// Returns the matches whose replays the caller must now delete.
absl::StatusOr<std::vector<uint32_t>> PruneReplays(SeasonTransaction& txn,
                                                   const v1::PruneReplaysRequest& request);

// The admin as a referee.

absl::StatusOr<PlayerNumber> BanPlayer(SeasonTransaction& txn, const v1::BanPlayerRequest& request);
absl::StatusOr<PlayerNumber> UnbanPlayer(SeasonTransaction& txn,
                                         const v1::UnbanPlayerRequest& request);
absl::StatusOr<PlayerNumber> AdjustPoints(SeasonTransaction& txn,
                                          const v1::AdjustPointsRequest& request);
absl::StatusOr<PlayerNumber> RenamePlayer(SeasonTransaction& txn,
                                          const v1::RenamePlayerRequest& request);
absl::Status Announce(SeasonTransaction& txn, const v1::AnnounceRequest& request);
absl::Status FinaliseSeason(SeasonTransaction& txn, const v1::FinaliseSeasonRequest& request);

// Matches.

// Opens a round, with a match for each group of active players, given in any order. It adds the
// house bots and draws the seeds; Season::running() then has the matches. Refuses with
// `no_matches`, `not_started`, `ended`, `paused`, `round_running` or `bad_seating`. `connected` is
// as for DecideOpening.
absl::Status OpenRound(SeasonTransaction& txn, absl::Span<const std::vector<PlayerNumber>> groups,
                       absl::Span<const PlayerNumber> connected = {});

// Refuses with `unknown_match`, `match_voided` or `bad_result`.
absl::Status ScoreMatch(SeasonTransaction& txn, uint32_t match, const v1::MatchResult& result,
                        const Bytes32& replay_hash, absl::Span<const uint32_t> missed_ticks = {});

// Abandons a running match, or takes back a scored one. Refuses with `unknown_match`, once the
// results are final, and under version 1 of the rules with `match_scored`.
absl::Status VoidMatch(SeasonTransaction& txn, uint32_t match, absl::string_view reason);

}  // namespace darkforest::registry
