#include "common/ctfd/ctfd_site.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/names.h"
#include "common/system/json_value.h"

namespace darkforest {
namespace {

using google::protobuf::Value;

template <typename... Pieces>
absl::Status CtfdUnavailable(const Pieces&... cause) {
  return Refusal(absl::StatusCode::kUnavailable, "ctfd_unavailable", cause...,
                 "; try again, or check the season's ctfd_url");
}

absl::Status BadCtfdToken(absl::string_view cause) {
  return Refusal(absl::StatusCode::kPermissionDenied, "invalid_ctfd_token", cause,
                 "; make one in CTFd under Settings, Access Tokens");
}

bool IsRedirect(const HttpReply& reply) { return reply.status / 100 == 3; }

absl::Status BarredByCtfd() {
  return Refusal(absl::StatusCode::kPermissionDenied, "invalid_ctfd_token",
                 "CTFd has banned you or your team, or wants a new password; log in there");
}

// A proxy or a firewall also answers 401, 403 and 404, and those say nothing about the account.
absl::Status CheckRefusalIsCtfds(const HttpReply& reply) {
  if (reply.status != 401 && reply.status != 403 && reply.status != 404) return absl::OkStatus();
  const auto is_ctfds = [](const auto& member) {
    return member.first == "message" || member.first == "success" || member.first == "errors";
  };
  google::protobuf::Struct json;
  if (FromJson(reply.body, json).ok() &&
      std::all_of(json.fields().begin(), json.fields().end(), is_ctfds)) {
    return absl::OkStatus();
  }
  // A ban is the one refusal that CTFd's API gives as a page.
  if (absl::StrContains(reply.body, "banned from this CTF")) return BarredByCtfd();
  return CtfdUnavailable("something other than CTFd's API answered with HTTP status ", reply.status,
                         reply.route);
}

// What a successful reply carries.
absl::StatusOr<Value> DataOf(const HttpReply& reply) {
  if (reply.status == 401) {
    return BadCtfdToken("CTFd says that the token is wrong or has expired" + reply.route);
  }
  if (reply.status == 403) {
    return BadCtfdToken("CTFd does not allow this to the token's owner" + reply.route);
  }
  if (IsRedirect(reply)) {
    return CtfdUnavailable("the answer is a redirect", reply.route,
                           ", as CTFd's is before its setup and from http to https");
  }
  if (reply.status != 200) {
    return CtfdUnavailable("the answer has HTTP status ", reply.status, reply.route);
  }
  Value json;
  if (!FromJson(reply.body, json).ok() || !Member(json, "success").bool_value()) {
    return CtfdUnavailable("the answer is not that of CTFd's API", reply.route);
  }
  return Member(json, "data");
}

uint32_t IdIn(const Value& object, const std::string& key) {
  return static_cast<uint32_t>(WholeNumber(Member(object, key)));
}

// CTFd's names can be longer than ours, and can hold any character.
std::string PlayerNameOf(const Value& account) {
  const std::string text = Printable(Member(account, "name").string_value());
  return CleanName(FirstCharacters(text, limits::kNameLength))
      .value_or(absl::StrCat("CTFd ", IdIn(account, "id")));
}

}  // namespace

CtfdSite::CtfdSite(absl::string_view url, absl::string_view token, std::stop_token stop)
    : api_url_(absl::StrCat(absl::StripSuffix(url, "/"), "/api/v1/")),
      token_(absl::StripAsciiWhitespace(token)),
      stop_(std::move(stop)) {}

absl::StatusOr<CtfdIdentity> CtfdSite::Identify() const {
  DF_ASSIGN_OR_RETURN(const HttpReply user_reply, Call({.url = "users/me"}));
  DF_ASSIGN_OR_RETURN(const Value user, DataOf(user_reply));
  CtfdIdentity identity{.name = PlayerNameOf(user)};
  identity.account.set_user_id(IdIn(user, "id"));
  if (identity.account.user_id() == 0) return CtfdUnavailable("CTFd's answer names no user");

  // CTFd looks for a ban before it reads the token, so it finds one only by the session's cookie.
  DF_ASSIGN_OR_RETURN(const HttpReply team_reply,
                      Call({.url = "teams/me", .headers = {"Cookie: " + user_reply.cookies}}));
  if (IsRedirect(team_reply)) return BarredByCtfd();
  const bool site_has_no_teams = team_reply.status == 404;
  if (site_has_no_teams) return identity;
  if (team_reply.status == 403) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "no_ctfd_team",
                   "you are in no team; create or join one in CTFd, then register again");
  }
  DF_ASSIGN_OR_RETURN(const Value team, DataOf(team_reply));
  identity.account.set_team_id(IdIn(team, "id"));
  identity.name = PlayerNameOf(team);
  return identity;
}

absl::StatusOr<int64_t> CtfdSite::FreezeTime() const {
  DF_ASSIGN_OR_RETURN(const HttpReply reply, Call({.url = "configs/freeze"}));
  if (reply.status == 404) return 0;
  DF_ASSIGN_OR_RETURN(const Value setting, DataOf(reply));
  int64_t time = 0;
  return absl::SimpleAtoi(Member(setting, "value").string_value(), &time) ? time : 0;
}

absl::StatusOr<bool> CtfdSite::HasBanned(const v1::CtfdAccount& account) const {
  DF_ASSIGN_OR_RETURN(
      const HttpReply reply,
      Call({.url = account.team_id() != 0 ? absl::StrCat("teams/", account.team_id())
                                          : absl::StrCat("users/", account.user_id())}));
  if (reply.status == 404) return false;
  DF_ASSIGN_OR_RETURN(const Value data, DataOf(reply));
  return Member(data, "banned").bool_value();
}

absl::StatusOr<std::vector<CtfdAward>> CtfdSite::ListAwards(absl::string_view category) const {
  // This list has no pages, and grows with every export.
  DF_ASSIGN_OR_RETURN(const HttpReply reply,
                      Call({.url = absl::StrCat("awards?field=category&q=", category),
                            .timeout = absl::Minutes(5)}));
  DF_ASSIGN_OR_RETURN(const Value listed, DataOf(reply));
  std::vector<CtfdAward> awards;
  for (const Value& item : listed.list_value().values()) {
    // CTFd matches any category that contains the query.
    if (Member(item, "category").string_value() != category) continue;
    CtfdAward& award = awards.emplace_back();
    award.account.set_user_id(IdIn(item, "user_id"));
    award.account.set_team_id(IdIn(item, "team_id"));
    award.value = WholeNumber(Member(item, "value"));
    award.id = IdIn(item, "id");
  }
  return awards;
}

absl::Status CtfdSite::AddAward(absl::string_view category, absl::string_view name,
                                const CtfdAward& award) const {
  DF_ASSIGN_OR_RETURN(const uint32_t user, RecipientIn(award.account));
  google::protobuf::Struct body;
  auto& fields = *body.mutable_fields();
  fields["category"].set_string_value(std::string(category));
  fields["name"].set_string_value(std::string(name));
  fields["value"].set_number_value(
      static_cast<int32_t>(std::clamp<int64_t>(award.value, INT32_MIN, INT32_MAX)));
  if (user != 0) fields["user_id"].set_number_value(user);
  if (award.account.team_id() != 0) fields["team_id"].set_number_value(award.account.team_id());
  DF_ASSIGN_OR_RETURN(const HttpReply reply, Call({.url = "awards", .body = ToJson(body)}));
  return DataOf(reply).status();
}

absl::StatusOr<uint32_t> CtfdSite::RecipientIn(const v1::CtfdAccount& account) const {
  const bool is_team = account.team_id() != 0;
  DF_ASSIGN_OR_RETURN(const HttpReply reply,
                      Call({.url = is_team ? absl::StrCat("teams/", account.team_id(), "/members")
                                           : absl::StrCat("users/", account.user_id())}));
  if (reply.status == 404) {
    return Refusal(absl::StatusCode::kNotFound, "no_ctfd_account",
                   "CTFd no longer has this account; ban the player to leave them out");
  }
  DF_ASSIGN_OR_RETURN(const Value data, DataOf(reply));
  if (!is_team) return account.user_id();
  // A team's own page sums its members' awards, and whoever registered it may be in another by now.
  const auto& members = data.list_value().values();
  return members.empty() ? 0 : static_cast<uint32_t>(WholeNumber(members[0]));
}

absl::StatusOr<HttpReply> CtfdSite::Call(HttpRequest request) const {
  constexpr size_t kLongestToken = 256;
  if (token_.empty() || token_.size() > kLongestToken || Printable(token_) != token_) {
    return BadCtfdToken("this needs a CTFd access token");
  }
  request.url = api_url_ + request.url;
  request.headers.push_back("Authorization: Token " + token_);
  // Without this content type CTFd ignores the token, on a GET too.
  request.headers.emplace_back("Content-Type: application/json");
  request.stop = stop_;
  absl::StatusOr<HttpReply> reply = Fetch(request);
  if (!reply.ok()) return CtfdUnavailable(reply.status().message());
  DF_RETURN_IF_ERROR(CheckRefusalIsCtfds(*reply));
  return reply;
}

}  // namespace darkforest
