#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/rules/season.h"

// Whom a name or a token stands for in a season, and which tokens may reach a match.
namespace darkforest::registry {

// Whether the player has this name, or had it before a renaming.
bool HasHadName(const Season& season, PlayerNumber player, absl::string_view name);

// A former name finds its last holder, unless someone has it now. Refuses with `unknown_player`.
absl::StatusOr<PlayerNumber> FindPlayer(const Season& season, absl::string_view name_or_address);

// Whose a token is in this season; ROLE_UNSPECIFIED if nobody's.
struct TokenHolder {
  v1::Role role = v1::ROLE_UNSPECIFIED;
  PlayerNumber player;
};
TokenHolder FindToken(const Season& season, const Bytes32& token_hash);

// Refuses with `token_in_use` a token that the season has or had.
absl::Status CheckTokenIsNew(const Season& season, const Bytes32& token_hash);

// Its revision is facts().access_revision(). The caller adds the admin to the watchers.
v1::MatchAccess AccessTo(const Season& season, const v1::RunningMatch& match);

}  // namespace darkforest::registry
