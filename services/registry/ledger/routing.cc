#include "services/registry/ledger/routing.h"

#include <vector>

#include "absl/strings/str_join.h"
#include "common/core/status.h"
#include "common/core/token.h"

namespace darkforest::registry {
namespace {

bool KnowsToken(const Keeper& keeper, const Bytes32& token_hash) {
  return keeper.status().ok() &&
         FindToken(keeper.reading().season, token_hash).role != v1::ROLE_UNSPECIFIED;
}

absl::StatusOr<Keeper*> OnlySeason(Keepers& keepers) {
  if (keepers.empty()) {
    return Refusal(absl::StatusCode::kNotFound, "unknown_season",
                   "this registry has no season yet; the organiser makes one with "
                   "`darkforest season create`");
  }
  if (keepers.size() == 1) return &keepers.begin()->second;
  std::vector<uint32_t> open;
  for (auto& [id, keeper] : keepers) {
    // One that is due to end has ended, whether or not a heartbeat has said so.
    if (keeper.status().ok() && !keeper.reading().season.ended()) keeper.Settle().IgnoreError();
    if (!keeper.status().ok() || !keeper.reading().season.ended()) open.push_back(id);
  }
  if (open.size() == 1) return &keepers.at(open.front());
  return Refusal(absl::StatusCode::kInvalidArgument, "ambiguous_season",
                 open.empty() ? absl::StrCat("all ", keepers.size(), " seasons have ended")
                              : absl::StrCat("seasons ", absl::StrJoin(open, ", "), " are open"),
                 "; name one, with --season or DARKFOREST_SEASON");
}

absl::StatusOr<Keeper*> SeasonOf(Keepers& keepers, const Route& route) {
  const Caller& caller = route.caller;
  const auto named = keepers.find(route.season);
  if (route.season != 0 && named == keepers.end()) {
    return Refusal(absl::StatusCode::kNotFound, "unknown_season", "there is no season ",
                   route.season, "; `darkforest season list` shows those there are");
  }
  const bool has_season_token = caller.token_hash && caller.role == v1::ROLE_UNSPECIFIED;
  if (route.season != 0 && (!has_season_token || KnowsToken(named->second, *caller.token_hash))) {
    return &named->second;
  }
  if (!has_season_token) return OnlySeason(keepers);

  const absl::StatusOr<Keeper*> own = FindKeeperOfToken(keepers, *caller.token_hash);
  Keeper* const own_season = own.value_or(nullptr);
  const absl::Status as_stranger = caller.Permit(v1::ROLE_UNSPECIFIED);
  // Here rather than under the season's lock, since made-up tokens meet no limit.
  if (own.ok() && own_season == nullptr) DF_RETURN_IF_ERROR(as_stranger);
  if (route.season == 0) {
    if (own_season != nullptr) return own_season;
    if (!as_stranger.ok()) return own.status();
    return OnlySeason(keepers);
  }
  if (own_season == nullptr || as_stranger.ok()) return &named->second;
  return Refusal(absl::StatusCode::kPermissionDenied, "wrong_season", "this token is for season ",
                 own_season->reading().season.id(), ", not season ", route.season);
}

}  // namespace

absl::StatusOr<Keeper*> FindKeeper(Keepers& keepers, const Route& route,
                                   const LedgerOptions& options) {
  DF_ASSIGN_OR_RETURN(Keeper* const keeper, SeasonOf(keepers, route));
  if (route.new_token.empty()) return keeper;
  DF_ASSIGN_OR_RETURN(const Bytes32 hash, HashToken(route.new_token));
  const Keeper* const holder = FindKeeperOfToken(keepers, hash).value_or(nullptr);
  if ((holder != nullptr && holder != keeper) || hash == options.admin_token_hash ||
      hash == options.host_token_hash) {
    return Refusal(absl::StatusCode::kAlreadyExists, "token_in_use",
                   "that token is in use outside this season; draw a new one");
  }
  return keeper;
}

absl::StatusOr<Keeper*> FindKeeperOfToken(Keepers& keepers, const Bytes32& token_hash) {
  absl::Status unreadable;
  for (auto& [id, keeper] : keepers) {
    if (KnowsToken(keeper, token_hash)) return &keeper;
    unreadable.Update(keeper.status());
  }
  DF_RETURN_IF_ERROR(unreadable);
  return nullptr;
}

absl::StatusOr<v1::Identity> IdentifyToken(Keepers& keepers, const Bytes32& token_hash,
                                           const LedgerOptions& options) {
  v1::Identity identity;
  if (token_hash == options.admin_token_hash || token_hash == options.host_token_hash) {
    identity.set_role(token_hash == options.admin_token_hash ? v1::ROLE_ADMIN : v1::ROLE_HOST);
    return identity;
  }
  const absl::StatusOr<Keeper*> keeper = FindKeeperOfToken(keepers, token_hash);
  // One damaged season must not stop the others' players from being identified.
  if (!keeper.ok() && !IsDamage(keeper.status())) return keeper.status();
  if (keeper.value_or(nullptr) == nullptr) return identity;
  const Season& season = (*keeper)->reading().season;
  const TokenHolder holder = FindToken(season, token_hash);
  identity.set_role(holder.role);
  identity.set_season(season.id());
  identity.set_player(holder.player);
  identity.set_banned(holder.player != 0 && season.roster()[holder.player].banned != 0);
  return identity;
}

}  // namespace darkforest::registry
