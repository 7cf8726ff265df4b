#include "common/core/roles.h"

#include "common/core/enum_word.h"
#include "common/core/status.h"

namespace darkforest {
namespace {

constexpr v1::Role kAnyone = v1::ROLE_UNSPECIFIED;

constexpr AccessRule kAccessRules[] = {
    {"Health.Check", kAnyone},
    {"Health.Watch", kAnyone},
    {"ServerReflection.ServerReflectionInfo", kAnyone},

    {"RegistryService.Register", kAnyone},
    {"RegistryService.CheckIn", v1::ROLE_PLAYER},
    {"RegistryService.GetPlayer", kAnyone},
    {"RegistryService.GetSeason", kAnyone},
    {"RegistryService.ListSeasons", kAnyone},
    {"RegistryService.ListStandings", kAnyone},
    {"RegistryService.ListMatches", kAnyone},
    {"RegistryService.GetReplay", kAnyone},
    {"RegistryService.Heartbeat", kAnyone},
    {"RegistryService.DisqualifyInactivePlayer", kAnyone},
    {"RegistryService.AwaitSeat", v1::ROLE_PLAYER},
    {"RegistryService.WatchEvents", kAnyone},

    {"AdminService.CreateSeason", v1::ROLE_ADMIN},
    {"AdminService.UpdateSeason", v1::ROLE_ADMIN},
    {"AdminService.FundTreasury", v1::ROLE_ADMIN},
    {"AdminService.EndSeason", v1::ROLE_ADMIN},
    {"AdminService.GrantOutage", v1::ROLE_ADMIN},
    {"AdminService.HoldRounds", v1::ROLE_ADMIN},
    {"AdminService.VoidMatch", v1::ROLE_ADMIN},
    {"AdminService.BanPlayer", v1::ROLE_ADMIN},
    {"AdminService.CreateInvites", v1::ROLE_ADMIN},
    {"AdminService.ResetToken", v1::ROLE_ADMIN},
    {"AdminService.IssueToken", v1::ROLE_ADMIN},
    {"AdminService.RevokeToken", v1::ROLE_ADMIN},
    {"AdminService.ListTokens", v1::ROLE_ADMIN},
    {"AdminService.PruneReplays", v1::ROLE_ADMIN},
    {"AdminService.SetRandom", v1::ROLE_SEQUENCER},

    {"HostingService.ClaimMatches", v1::ROLE_HOST},
    {"HostingService.ListTicks", v1::ROLE_HOST},
    {"HostingService.StoreTicks", v1::ROLE_HOST},
    {"HostingService.ReleaseMatches", v1::ROLE_HOST},
    {"HostingService.IdentifyTokens", v1::ROLE_HOST},

    {"MatchService.Play", v1::ROLE_PLAYER},
    {"MatchService.Practice", v1::ROLE_PLAYER},
    // A spectator's or the admin's token adds the board.
    {"MatchService.Watch", kAnyone},
};

}  // namespace

std::optional<AccessRule> FindAccessRule(absl::string_view method) {
  for (const AccessRule& rule : kAccessRules) {
    if (rule.method == method) return rule;
  }
  return std::nullopt;
}

absl::Status Caller::Permit(v1::Role holder) const {
  if (rule.role == kAnyone || rule.role == holder) return absl::OkStatus();
  if (holder == v1::ROLE_UNSPECIFIED) {
    return Refusal(absl::StatusCode::kUnauthenticated, "unknown_token", "this is no ",
                   EnumWord(rule.role),
                   "'s token here; check that it is for this server and season, and if it was "
                   "reset or revoked ask the organiser for a new one");
  }
  return Refusal(absl::StatusCode::kPermissionDenied, "wrong_role", rule.method, " takes the role ",
                 EnumWord(rule.role), ", and this token has the role ", EnumWord(holder),
                 "; call with the right one");
}

}  // namespace darkforest
