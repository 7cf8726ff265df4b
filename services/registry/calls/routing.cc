#include "services/registry/calls/routing.h"

#include <vector>

#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/game/token.h"

namespace darkforest::registry {
namespace {

// The season in which someone holds the token, or 0. A token that this replica has met before costs
// a look at that season alone, unless that has ended: it may have had a final since.
absl::StatusOr<uint32_t> SeasonOfToken(SeasonDirectory& seasons, const Bytes32& token_hash) {
  if (const uint32_t season = seasons.WithToken(token_hash).value_or(0);
      seasons.IfLoaded(season) != nullptr) {
    const absl::StatusOr<SeasonRunner*> runner = seasons.Use(season);
    if (runner.ok() && (*runner)->KnowsToken(token_hash) && !(*runner)->context().season.ended()) {
      return season;
    }
  }
  DF_RETURN_IF_ERROR(seasons.Refresh());
  return seasons.WithToken(token_hash);
}

absl::StatusOr<uint32_t> OnlySeason(SeasonDirectory& seasons) {
  DF_RETURN_IF_ERROR(seasons.Refresh());
  if (seasons.count() == 0) {
    return Refusal(absl::StatusCode::kNotFound, "unknown_season",
                   "this registry has no season yet; the organiser makes one with "
                   "`darkforest season create`");
  }
  if (seasons.count() == 1) return 1;
  std::vector<uint32_t> open;
  for (const uint32_t season : seasons.loaded()) {
    SeasonRunner& runner = *seasons.IfLoaded(season);
    // One that is due to end has ended, whether or not a heartbeat has said so.
    if (runner.status().ok() && !runner.context().season.ended()) runner.Settle().IgnoreError();
    if (runner.status().ok() && runner.context().season.ended()) continue;
    open.push_back(season);
  }
  if (open.size() == 1) return open.front();
  return Refusal(absl::StatusCode::kInvalidArgument, "ambiguous_season",
                 open.empty() ? absl::StrCat("all ", seasons.count(), " seasons have ended")
                              : absl::StrCat("seasons ", absl::StrJoin(open, ", "), " are open"),
                 "; name one, with --season or DARKFOREST_SEASON");
}

absl::StatusOr<uint32_t> SeasonOf(SeasonDirectory& seasons, const Route& route) {
  const Caller& caller = route.caller;
  const bool has_season_token = caller.token_hash && caller.role == v1::ROLE_UNSPECIFIED;
  if (route.season != 0) {
    DF_ASSIGN_OR_RETURN(const SeasonRunner* const named, seasons.Use(route.season));
    if (!has_season_token || named->KnowsToken(*caller.token_hash)) return route.season;
  } else if (!has_season_token) {
    return OnlySeason(seasons);
  }

  const absl::StatusOr<uint32_t> own = SeasonOfToken(seasons, *caller.token_hash);
  const uint32_t own_season = own.value_or(0);
  const absl::Status as_stranger = caller.Permit(v1::ROLE_UNSPECIFIED);
  // An unknown token is refused before the lock is taken, since anyone can make up new ones.
  if (own.ok() && own_season == 0) DF_RETURN_IF_ERROR(as_stranger);
  if (route.season == 0) {
    if (own_season != 0) return own_season;
    if (!as_stranger.ok()) return own.status();
    return OnlySeason(seasons);
  }
  if (own_season == 0 || own_season == route.season || as_stranger.ok()) return route.season;
  return Refusal(absl::StatusCode::kPermissionDenied, "wrong_season", "this token is for season ",
                 own_season, ", not season ", route.season);
}

// Whether the token is that of a player of `holder` who is also in `season`, as a finalist is.
bool IsInBoth(SeasonDirectory& seasons, const Bytes32& token_hash, uint32_t holder,
              uint32_t season) {
  const auto roster_of = [&seasons](uint32_t id) -> const Roster* {
    const SeasonRunner* const runner = seasons.Use(id).value_or(nullptr);
    return runner != nullptr && runner->status().ok() ? &runner->context().season.roster()
                                                      : nullptr;
  };
  const Roster* const first = roster_of(holder);
  if (first == nullptr || first->WithToken(token_hash) == kNobody) return false;
  const Address address = (*first)[first->WithToken(token_hash)].address;
  const Roster* const second = roster_of(season);
  return second != nullptr && second->WithAddress(address) != kNobody;
}

// The role of a token that belongs to no season, if it is one.
v1::Role RoleOutsideSeasons(const Bytes32& token_hash, const DispatcherOptions& options) {
  if (token_hash == options.admin_token_hash) return v1::ROLE_ADMIN;
  if (token_hash == options.host_token_hash) return v1::ROLE_HOST;
  return token_hash == options.runner_token_hash ? v1::ROLE_RUNNER : v1::ROLE_UNSPECIFIED;
}

}  // namespace

absl::StatusOr<uint32_t> FindSeason(SeasonDirectory& seasons, const Route& route,
                                    const DispatcherOptions& options) {
  DF_ASSIGN_OR_RETURN(const uint32_t season, SeasonOf(seasons, route));
  if (route.new_token.empty()) return season;
  DF_ASSIGN_OR_RETURN(const Bytes32 hash, HashToken(route.new_token));
  // A finalist's token is in two seasons, and a retry may come to either.
  if (const SeasonRunner* const runner = seasons.IfLoaded(season);
      runner != nullptr && runner->KnowsToken(hash)) {
    return season;
  }
  const uint32_t holder = seasons.WithToken(hash).value_or(0);
  // The admin gives a finalist one new token for all their seasons.
  const bool is_taken =
      holder != 0 && holder != season &&
      (route.caller.role != v1::ROLE_ADMIN || !IsInBoth(seasons, hash, holder, season));
  if (is_taken || RoleOutsideSeasons(hash, options) != v1::ROLE_UNSPECIFIED) {
    return Refusal(absl::StatusCode::kAlreadyExists, "token_in_use",
                   "that token is in use outside this season; draw a new one");
  }
  return season;
}

absl::StatusOr<v1::Identity> IdentifyToken(SeasonDirectory& seasons, const Bytes32& token_hash,
                                           const DispatcherOptions& options) {
  v1::Identity identity;
  identity.set_role(RoleOutsideSeasons(token_hash, options));
  if (identity.role() != v1::ROLE_UNSPECIFIED) return identity;
  const absl::StatusOr<uint32_t> found = SeasonOfToken(seasons, token_hash);
  // One damaged season must not stop the others' players from being identified.
  if (!found.ok() && !IsDamage(found.status())) return found.status();
  if (found.value_or(0) == 0) return identity;
  DF_ASSIGN_OR_RETURN(const SeasonRunner* const runner, seasons.Use(*found));
  DF_RETURN_IF_ERROR(runner->status());
  const Season& season = runner->context().season;
  const TokenHolder holder = FindToken(season, token_hash);
  identity.set_role(holder.role);
  identity.set_season(season.id());
  identity.set_player(holder.player.value());
  identity.set_banned(holder.player != kNobody && season.roster()[holder.player].banned != 0);
  return identity;
}

}  // namespace darkforest::registry
