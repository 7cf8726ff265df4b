#include "services/registry/rules/invites.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "common/base/bytes.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/game/names.h"
#include "common/game/token.h"
#include "services/registry/rules/page.h"
#include "services/registry/rules/referee.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

// Enough that two invites of a season do not share an id.
constexpr size_t kInviteIdBytes = 6;

std::string InviteId(const Bytes32& hash) { return ToHex(AsView(hash).substr(0, kInviteIdBytes)); }

// The unused invites that `text` stands for, as a code, an id or a name.
absl::StatusOr<v1::EventSecrets> FindUnusedInvites(const Season& season, const std::string& text) {
  const absl::StatusOr<Bytes32> code_hash = HashInviteCode(text);
  const std::string name_key = NameKey(text);
  v1::EventSecrets found;
  bool any_used = false;
  for (const auto& [hash, invite] : season.invites()) {
    const bool is_meant = (code_hash.ok() && *code_hash == hash) || InviteId(hash) == text ||
                          (!invite.name.empty() && NameKey(invite.name) == name_key);
    any_used |= is_meant && invite.used;
    if (is_meant && !invite.used) found.add_invites()->set_hash(AsString(hash));
  }
  if (!found.invites().empty()) return found;
  if (any_used) {
    return NotNow("invite_used",
                  "a player has registered with that invite; ban them, or reset their token");
  }
  return Unknown("unknown_invite",
                 "no invite has that code, id or name; `darkforest invite list` shows them");
}

}  // namespace

absl::StatusOr<v1::ListInvitesResponse> ListInvites(const Season& season,
                                                    const v1::ListInvitesRequest& request) {
  DF_ASSIGN_OR_RETURN(const Page page, ReadPage(request.page_size(), ""));
  // The token is the next id, so invites that come or go between pages move no other.
  const std::string& first = request.page_token();
  const std::optional<std::string> start = FromHex(first);
  if (!start || (!first.empty() && start->size() != kInviteIdBytes)) {
    return Invalid("invalid_page_token", "pass back a `next_page_token`, or none");
  }
  Bytes32 from{};
  std::ranges::copy(*start, from.begin());
  v1::ListInvitesResponse response;
  for (auto next = season.invites().lower_bound(from); next != season.invites().end(); ++next) {
    if (std::cmp_equal(response.invites_size(), page.size)) {
      response.set_next_page_token(InviteId(next->first));
      break;
    }
    v1::ListedInvite& listed = *response.add_invites();
    listed.set_id(InviteId(next->first));
    listed.set_name(next->second.name);
    listed.set_used(next->second.used);
  }
  return response;
}

Decision DecideInviteRevocation(const Season& season, uint32_t count, absl::string_view reason) {
  DF_RETURN_IF_ERROR(CheckRulesAllow(season, "revoking of invites"));
  DF_RETURN_IF_ERROR(CheckLength("a reason", reason));
  v1::Event event;
  event.mutable_invites_revoked()->set_count(count);
  event.mutable_invites_revoked()->set_reason(std::string(reason));
  return event;
}

absl::StatusOr<uint32_t> RevokeInvites(SeasonTransaction& txn,
                                       const v1::RevokeInvitesRequest& request) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  DF_RETURN_IF_ERROR(CheckLength("request_id", request.request_id(), limits::kRequestIdLength));
  if (season.HasRequest(request.request_id())) return 0;
  DF_ASSIGN_OR_RETURN(const v1::EventSecrets secrets, FindUnusedInvites(season, request.invite()));
  const uint32_t count = secrets.invites_size();
  DF_ASSIGN_OR_RETURN(v1::Event event, DecideInviteRevocation(season, count, request.reason()));
  event.set_request_id(request.request_id());
  DF_RETURN_IF_ERROR(txn.Conclude(std::move(event), now, secrets));
  return count;
}

}  // namespace darkforest::registry
