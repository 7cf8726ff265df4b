// What players, the sequencer and strangers ask.

#include <algorithm>
#include <cstring>
#include <string>

#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/names.h"
#include "common/game/token.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/identities.h"
#include "services/registry/rules/new_names.h"
#include "services/registry/rules/refusals.h"
#include "services/registry/rules/views.h"

namespace darkforest::registry {
namespace {

Address DrawAddress(Random& entropy) {
  return *FromBytes<Address>(AsView(entropy.NextBytes32()).substr(0, sizeof(Address)));
}

const Invite* InviteWithCode(const Season& season, absl::string_view code) {
  const absl::StatusOr<Bytes32> hash = HashInviteCode(code);
  return hash.ok() ? season.FindInvite(*hash) : nullptr;
}

// Whether a request that brings the player's token asks for the entry that they have.
bool IsSameEntry(const Season& season, PlayerNumber player, const v1::RegisterRequest& request,
                 const std::optional<v1::CtfdAccount>& ctfd) {
  const Roster& roster = season.roster();
  if (ctfd) return ctfd->user_id() == roster[player].ctfd_user;
  const Invite* invite = InviteWithCode(season, request.invite());
  const bool name_is_fixed = invite != nullptr && !invite->name.empty();
  return HasHadName(season, player, name_is_fixed ? invite->name : request.name());
}

// A player cannot choose another name than CTFd's, so one that our rules refuse is made to fit.
std::string NameFromCtfd(const Season& season, absl::string_view name,
                         const v1::CtfdAccount& account) {
  const std::string printable = Printable(FirstCharacters(name, limits::kNameLength));
  std::string candidate = printable;
  for (uint64_t number = account.user_id();; ++number) {
    const absl::StatusOr<std::string> clean = CleanName(candidate);
    if (clean.ok() && CheckNewName(season, *clean).ok()) return candidate;
    // Unicode's composed form can be three times as long, so this leaves room.
    candidate = absl::StrCat(FirstCharacters(printable, limits::kNameLength / 4), " #", number);
  }
}

// Checks the invite, if one is needed or given, and returns the name to register under.
absl::StatusOr<std::string> Admit(const Season& season, const v1::RegisterRequest& request,
                                  v1::EventSecrets& secrets) {
  if (!request.invite().empty()) {
    DF_ASSIGN_OR_RETURN(const Bytes32 hash, HashInviteCode(request.invite()));
    const Invite* invite = season.FindInvite(hash);
    if (invite == nullptr) {
      return Invalid("invalid_invite", "this season has no such invite; check the code");
    }
    if (invite->used) {
      return Taken(
          "already_registered",
          "that invite has been used; if its token is lost, ask the organiser to reset it");
    }
    secrets.set_invite_hash(AsString(hash));
    if (!invite->name.empty()) return invite->name;
  } else if (season.settings().registration() == v1::REGISTRATION_INVITE) {
    return Invalid("invalid_invite",
                   "this season is by invite; give the code that you were sent, as --invite CODE");
  }
  // The decision refuses a name that is not clean.
  if (const absl::StatusOr<std::string> name = CleanName(request.name()); name.ok()) {
    DF_RETURN_IF_ERROR(CheckNewName(season, *name));
  }
  return request.name();
}

absl::StatusOr<Bytes32> ReadEntropy(absl::string_view entropy) {
  if (entropy.empty() || entropy.size() == sizeof(Bytes32)) return BytesOrZeros(entropy);
  return Invalid("invalid_entropy", "entropy has 32 bytes or none, not ", entropy.size());
}

}  // namespace

absl::StatusOr<v1::RegisterResponse> Register(SeasonTransaction& txn,
                                              const v1::RegisterRequest& request,
                                              const std::optional<v1::CtfdAccount>& ctfd) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  v1::RegisterResponse response;
  response.set_season(season.id());
  response.set_token(request.token().empty() ? DrawToken(txn.entropy()) : request.token());
  DF_ASSIGN_OR_RETURN(const Bytes32 token_hash, HashToken(response.token()));

  PlayerNumber player = season.roster().WithToken(token_hash);
  response.set_repeat(player != kNobody && IsSameEntry(season, player, request, ctfd));
  if (!response.repeat()) {
    DF_RETURN_IF_ERROR(CheckRegistrationIsOpen(season, now));
    if (player != kNobody) {
      return Taken("already_registered", "this token has entered the season as \"",
                   season.roster().NameOf(player), "\"; play with it, or draw another");
    }
    DF_RETURN_IF_ERROR(CheckTokenIsNew(season, token_hash));
    v1::EventSecrets secrets;
    secrets.set_token_hash(AsString(token_hash));
    DF_ASSIGN_OR_RETURN(const std::string name, ctfd ? NameFromCtfd(season, request.name(), *ctfd)
                                                     : Admit(season, request, secrets));
    const Entrant entrant{name, DrawAddress(txn.entropy()), txn.DrawSecret(secrets), ctfd};
    DF_RETURN_IF_ERROR(txn.Conclude(DecideRegistration(season, now, entrant), now, secrets));
    player = PlayerNumber(season.roster().size());
  }
  *response.mutable_player() = DescribePlayer(season, player, txn.now());
  return response;
}

bool ReplaceStaleSecret(SeasonTransaction& txn, PlayerNumber player) {
  if (!txn.season().HasStaleSecret(player)) return false;
  const Instant now = txn.Begin();
  v1::EventSecrets secrets;
  const Bytes32 commitment = txn.DrawSecret(secrets);
  return txn.Conclude(DecideReplacement(txn.season(), player, commitment), now, secrets).ok();
}

absl::StatusOr<CheckInResult> CheckIn(SeasonTransaction& txn, PlayerNumber player,
                                      const v1::CheckInRequest& request) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  DF_RETURN_IF_ERROR(CheckHasCheckIns(season));
  CheckInAttempt attempt{.player = player};
  if (request.has_nonce()) attempt.nonce = request.nonce();
  DF_ASSIGN_OR_RETURN(attempt.entropy, ReadEntropy(request.entropy()));

  static constexpr Player kUnregistered;
  const Player& record = season.roster().Has(player) ? season.roster()[player] : kUnregistered;
  if (record.last_check_in != 0 && attempt.nonce == record.nonce - record.skipped_nonces - 1 &&
      attempt.entropy == record.last_entropy) {
    return CheckInResult{.repeat_of = record.last_check_in};
  }
  // The registry saw this entropy before it drew the new secret, so it could aim their roll.
  if (ReplaceStaleSecret(txn, player)) return SecretWasReplaced();
  if (const v1::CheckInQueued* queued = season.QueuedCheckInOf(player);
      queued != nullptr && attempt.nonce == queued->nonce() &&
      AsView(attempt.entropy) == queued->entropy()) {
    return CheckInResult{};
  }
  if (season.settings().check_in().sequencer()) {
    DF_RETURN_IF_ERROR(
        txn.Conclude(DecideQueuing(season, now, attempt, absl::ToUnixMillis(txn.now())), now));
    return CheckInResult{};
  }

  v1::EventSecrets secrets;
  const SecretReveal reveal{record.secret, txn.DrawSecret(secrets)};
  DF_ASSIGN_OR_RETURN(v1::Event event, DecideCheckIn(season, now, attempt, reveal));
  txn.Record(event, now, secrets);
  txn.Settle();
  return CheckInResult{.rolled = std::move(event)};
}

v1::CheckInResponse CheckInReply(v1::Event checked_in, bool repeat) {
  v1::CheckInResponse response;
  response.set_allocated_check_in(checked_in.release_checked_in());
  response.set_time(checked_in.time());
  response.set_repeat(repeat);
  return response;
}

absl::Status CheckInRefusal(const v1::CheckInDropped& dropped) {
  if (dropped.reason() == "no_random") {
    return Refusal(absl::StatusCode::kUnavailable, dropped.reason(),
                   "the sequencer gave no value in ", kLongestQueuedSeconds,
                   " s, and you are unchanged; check in again");
  }
  return NotNow(dropped.reason(),
                "so things stood when the wait for the sequencer ended, and nothing was rolled");
}

absl::StatusOr<PlayerNumber> DisqualifyInactivePlayer(SeasonTransaction& txn,
                                                      absl::string_view player) {
  txn.Begin();
  DF_ASSIGN_OR_RETURN(const PlayerNumber number, FindPlayer(txn.season(), player));
  if (txn.season().roster().IsActive(number)) {
    return NotNow("still_active", txn.season().roster().NameOf(number),
                  " has missed no deadline, and only the admin's ban can put them out");
  }
  return number;
}

absl::StatusOr<uint32_t> SetRandom(SeasonTransaction& txn, const v1::RandomSet& random) {
  const Season& season = txn.season();
  const Instant arrival = std::max(txn.Begin(), InstantOf(txn.now()));
  if (IsRepeatedRound(season, random)) return 0;
  // Only a good value ends a silence, and the deadlines that then pass may end the season.
  DF_RETURN_IF_ERROR(DecideRandom(season, arrival, random).status());
  const Instant now = txn.BeginAfterSilence();
  const size_t queued = season.check_in_queue().size();
  DF_RETURN_IF_ERROR(txn.Conclude(DecideRandom(season, now, random), now));
  return queued - season.check_in_queue().size();
}

}  // namespace darkforest::registry
