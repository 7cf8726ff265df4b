// What the admin asks of a season.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common/base/check.h"
#include "common/game/limits.h"
#include "common/game/names.h"
#include "common/game/token.h"
#include "common/look_alikes/look_alikes.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/freeze.h"
#include "services/registry/rules/identities.h"
#include "services/registry/rules/invites.h"
#include "services/registry/rules/new_names.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

// Concludes a decision that brings a token into use.
absl::Status ConcludeWithToken(SeasonTransaction& txn, const Bytes32& token_hash, Decision decision,
                               Instant now) {
  DF_RETURN_IF_ERROR(CheckTokenIsNew(txn.season(), token_hash));
  v1::EventSecrets secrets;
  secrets.set_token_hash(AsString(token_hash));
  return txn.Conclude(std::move(decision), now, secrets);
}

// Collects the invites of one call that the season lacks.
class NewInvites {
 public:
  explicit NewInvites(const Season& season) : season_(season) {}

  absl::Status Add(const v1::Invite& invite) {
    DF_ASSIGN_OR_RETURN(const Bytes32 hash, HashInviteCode(invite.code()));
    if (season_.FindInvite(hash) != nullptr || season_.IsWithdrawn(hash)) return absl::OkStatus();
    if (!hashes_.insert(hash).second)
      return Invalid("invalid_invite", "its code is given twice; draw one for each invite");
    v1::StoredInvite& stored = *secrets_.add_invites();
    stored.set_hash(AsString(hash));
    if (invite.name().empty()) return absl::OkStatus();
    DF_ASSIGN_OR_RETURN(*stored.mutable_name(), CleanName(invite.name()));
    absl::Status free = CheckIsFree(stored.name());
    names_.Add(stored.name());
    if (!absl::IsAlreadyExists(free)) return free;
    if (clashes_.size() < kMostBytesOfClashes) {
      absl::StrAppend(&clashes_, SentenceOf(free), "; ");
    } else {
      ++clashes_left_out_;
    }
    return absl::OkStatus();
  }

  // Names every clash that fits, so that the list can be mended in one go.
  absl::Status CheckNoClashes() const {
    if (clashes_.empty()) return absl::OkStatus();
    return Taken("name_taken", clashes_,
                 clashes_left_out_ > 0 ? absl::StrCat("and ", clashes_left_out_, " more; ") : "",
                 "leave these out or rename them");
  }

  const v1::EventSecrets& secrets() const { return secrets_; }

  // The season's unused invites that have the name of a new one.
  v1::EventSecrets Replaced() const {
    absl::flat_hash_set<std::string> keys;
    for (const v1::StoredInvite& invite : secrets_.invites()) {
      if (!invite.name().empty() && season_.reserved_names().FindLike(invite.name())) {
        keys.insert(NameKey(invite.name()));
      }
    }
    v1::EventSecrets replaced;
    if (keys.empty()) return replaced;
    for (const auto& [hash, invite] : season_.invites()) {
      if (!invite.used && keys.contains(NameKey(invite.name))) {
        replaced.add_invites()->set_hash(AsString(hash));
      }
    }
    return replaced;
  }

 private:
  // A refusal travels in gRPC's metadata, which holds 8 KB, at up to three bytes for each of ours.
  static constexpr size_t kMostBytesOfClashes = 1500;

  absl::Status CheckIsFree(const std::string& name) const {
    DF_RETURN_IF_ERROR(CheckUnlikePlayers(season_, name));
    if (const std::optional<std::string> twin = names_.FindLike(name)) {
      return Taken("name_taken", "\"", name, "\" is given twice, once as \"", *twin, "\"");
    }
    // An earlier call's invite may have the very name, since its code may be lost.
    const std::optional<std::string> reserved = season_.reserved_names().FindLike(name);
    if (!reserved || NameKey(*reserved) == NameKey(name)) return absl::OkStatus();
    return Taken("name_taken", "\"", name, "\" looks like the invited \"", *reserved, "\"");
  }

  const Season& season_;
  absl::flat_hash_set<Bytes32> hashes_;
  LookAlikeSet names_;
  std::string clashes_;
  int clashes_left_out_ = 0;
  v1::EventSecrets secrets_;
};

}  // namespace

absl::Status ConcludeOnce(SeasonTransaction& txn, const std::string& request_id, Decision decision,
                          Instant now) {
  DF_RETURN_IF_ERROR(CheckLength("request_id", request_id, limits::kRequestIdLength));
  if (txn.season().HasRequest(request_id)) return absl::OkStatus();
  if (decision.ok()) decision->set_request_id(request_id);
  return txn.Conclude(std::move(decision), now);
}

absl::Status CreateSeason(SeasonTransaction& txn, uint32_t id,
                          const v1::CreateSeasonRequest& request) {
  DF_CHECK(txn.season().last_event() == 0);
  const Instant now = txn.Begin();
  return ConcludeOnce(txn, request.request_id(), DecideCreation(now, id, request.settings()), now);
}

absl::Status UpdateSeason(SeasonTransaction& txn, const v1::UpdateSeasonRequest& request) {
  Instant now = txn.Begin();
  const Season& season = txn.season();
  if (season.HasRequest(request.request_id())) return absl::OkStatus();
  DF_ASSIGN_OR_RETURN(const v1::Event event, DecideSettings(season, now, request.changes()));
  if (event.settings_changed().changes().check_in().has_sequencer()) now = txn.BeginAfterSilence();
  return ConcludeOnce(txn, request.request_id(), DecideSettings(season, now, request.changes()),
                      now);
}

absl::Status FundTreasury(SeasonTransaction& txn, const v1::FundTreasuryRequest& request) {
  const Instant now = txn.Begin();
  return ConcludeOnce(txn, request.request_id(), DecideFunding(txn.season(), request.amount()),
                      now);
}

absl::Status EndSeason(SeasonTransaction& txn) {
  const Instant now = txn.Begin();
  const absl::Status status = txn.Conclude(DecideAdminEnd(txn.season()), now);
  return ReasonOf(status) == "ended" ? absl::OkStatus() : status;
}

absl::Status GrantOutage(SeasonTransaction& txn, const v1::GrantOutageRequest& request) {
  const Instant now = txn.Begin();
  return ConcludeOnce(
      txn, request.request_id(),
      DecideGrantedOutage(txn.season(), now, request.length_seconds(), request.reason()), now);
}

absl::Status HoldRounds(SeasonTransaction& txn, const v1::HoldRoundsRequest& request) {
  const Instant now = txn.Begin();
  return ConcludeOnce(txn, request.request_id(), DecideHold(txn.season(), request.paused()), now);
}

absl::Status CreateInvites(SeasonTransaction& txn, const v1::CreateInvitesRequest& request) {
  const Instant now = txn.Begin();
  if (request.invites_size() > limits::kInvitesPerCall) {
    return Invalid("too_many_invites", "one call adds at most ", limits::kInvitesPerCall,
                   " invites; send the rest in another");
  }
  NewInvites invites(txn.season());
  for (int i = 0; i < request.invites_size(); ++i) {
    DF_RETURN_IF_ERROR(At(absl::StrCat("invite ", i + 1), invites.Add(request.invites(i))));
  }
  DF_RETURN_IF_ERROR(invites.CheckNoClashes());
  if (invites.secrets().invites().empty()) return absl::OkStatus();
  DF_RETURN_IF_ERROR(CheckRegistrationIsOpen(txn.season(), now));
  // Whoever has found a lost code must not be able to take the team's place.
  if (const v1::EventSecrets old = invites.Replaced();
      !old.invites().empty() && txn.season().rules_version() >= 2) {
    DF_RETURN_IF_ERROR(txn.Conclude(
        DecideInviteRevocation(txn.season(), old.invites_size(), "replaced by new codes"), now,
        old));
  }
  v1::Event event;
  event.mutable_invites_created()->set_count(invites.secrets().invites_size());
  return txn.Conclude(std::move(event), now, invites.secrets());
}

absl::StatusOr<PlayerNumber> ResetToken(SeasonTransaction& txn,
                                        const v1::ResetTokenRequest& request) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  DF_ASSIGN_OR_RETURN(const PlayerNumber player, FindPlayer(season, request.player()));
  DF_ASSIGN_OR_RETURN(const Bytes32 token_hash, HashToken(request.token()));
  if (season.roster()[player].token_hash == token_hash) return player;
  DF_RETURN_IF_ERROR(ConcludeWithToken(txn, token_hash, DecideTokenReset(season, player), now));
  return player;
}

absl::Status IssueToken(SeasonTransaction& txn, const v1::IssueTokenRequest& request) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  DF_ASSIGN_OR_RETURN(const Bytes32 token_hash, HashToken(request.token()));
  DF_ASSIGN_OR_RETURN(const std::string label, CleanName(request.label()));
  if (const v1::StoredToken* token = season.FindIssuedToken(label);
      token != nullptr && token->hash() == AsView(token_hash) &&
      token->issued().role() == request.role()) {
    return absl::OkStatus();
  }
  return ConcludeWithToken(txn, token_hash, DecideTokenIssue(season, label, request.role()), now);
}

absl::Status RevokeToken(SeasonTransaction& txn, const v1::RevokeTokenRequest& request) {
  const Instant now = txn.Begin();
  return ConcludeOnce(txn, request.request_id(),
                      DecideTokenRevocation(txn.season(), request.label()), now);
}

absl::StatusOr<std::vector<uint32_t>> PruneReplays(SeasonTransaction& txn,
                                                   const v1::PruneReplaysRequest& request) {
  const Instant now = txn.Begin();
  std::vector<uint32_t> pruned;
  if (txn.season().HasRequest(request.request_id())) return pruned;
  DF_RETURN_IF_ERROR(CheckMayPrune(txn.season()));
  const std::vector<MatchRecord>& matches = txn.season().matches();
  for (uint32_t i = txn.season().pruned_matches(); i < matches.size(); ++i) {
    if (matches[i].has_replay && matches[i].ended_at < Instant(request.before()))
      pruned.push_back(i + 1);
  }
  v1::Event event;
  event.mutable_replays_pruned()->set_before(std::min(request.before(), now.value() + 1));
  DF_RETURN_IF_ERROR(ConcludeOnce(txn, request.request_id(), std::move(event), now));
  return pruned;
}

}  // namespace darkforest::registry
