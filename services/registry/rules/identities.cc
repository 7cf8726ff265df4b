#include "services/registry/rules/identities.h"

#include <algorithm>
#include <string>

#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/names.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {

bool HasHadName(const Season& season, PlayerNumber player, absl::string_view name) {
  return season.roster().WithName(name) == player ||
         std::ranges::any_of(season.facts().renames(), [&](const v1::Event& event) {
           return PlayerOf(event.renamed()) == player &&
                  NameKey(event.renamed().old_name()) == NameKey(name);
         });
}

absl::StatusOr<PlayerNumber> FindPlayer(const Season& season, absl::string_view name_or_address) {
  const std::optional<Address> address = ParseAddress(name_or_address);
  PlayerNumber player = address ? season.roster().WithAddress(*address) : kNobody;
  if (player == kNobody) player = season.roster().WithName(name_or_address);
  if (player != kNobody) return player;
  const std::string key = NameKey(name_or_address);
  for (const v1::Event& event : season.facts().renames()) {
    if (NameKey(event.renamed().old_name()) == key) player = PlayerOf(event.renamed());
  }
  if (player != kNobody) return player;
  return Unknown("unknown_player", "no player of season ", season.id(),
                 " has the name or address \"",
                 Printable(FirstCharacters(name_or_address, limits::kNameLength)),
                 "\"; `darkforest standings --search TEXT` finds names");
}

TokenHolder FindToken(const Season& season, const Bytes32& token_hash) {
  if (const PlayerNumber player = season.roster().WithToken(token_hash); player != kNobody) {
    return {v1::ROLE_PLAYER, player};
  }
  for (const v1::StoredToken& token : season.facts().tokens()) {
    if (token.hash() == AsView(token_hash)) return {token.issued().role()};
  }
  return {};
}

absl::Status CheckTokenIsNew(const Season& season, const Bytes32& token_hash) {
  if (FindToken(season, token_hash).role == v1::ROLE_UNSPECIFIED &&
      !season.IsWithdrawn(token_hash)) {
    return absl::OkStatus();
  }
  return Taken("token_in_use", "that token has been used in this season; draw a new one");
}

v1::MatchAccess AccessTo(const Season& season, const v1::RunningMatch& match) {
  v1::MatchAccess access;
  access.set_revision(season.facts().access_revision());
  bool has_new_name = false;
  access.set_frozen(season.frozen());
  for (int seat = 0; seat < match.opened().seats_size(); ++seat) {
    std::string& token_hash = *access.add_seat_token_hashes();
    const PlayerNumber player = PlayerOf(match.opened().seats(seat));
    if (player == kNobody) continue;
    token_hash = AsString(season.roster()[player].token_hash);
    if (!season.roster().IsActive(player)) access.add_removed_seats(seat);
    has_new_name |= season.roster().NameOf(player) != match.opened().seats(seat).name();
  }
  if (has_new_name) {
    *access.mutable_renamed_seats() = match.opened().seats();
    for (v1::Seat& seat : *access.mutable_renamed_seats()) {
      if (PlayerOf(seat) != kNobody) season.roster().SetPlayerAndName(seat, PlayerOf(seat));
    }
  }
  if (season.frozen()) return access;
  for (const v1::StoredToken& token : season.facts().tokens()) {
    if (token.issued().role() == v1::ROLE_SPECTATOR) access.add_watcher_token_hashes(token.hash());
  }
  return access;
}

}  // namespace darkforest::registry
