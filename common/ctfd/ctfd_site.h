#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/system/http_client.h"
#include "darkforest/v1/events.pb.h"

namespace darkforest {

// Who holds a CTFd token.
struct CtfdIdentity {
  v1::CtfdAccount account;
  // The team's name, or the user's on a site without teams, made fit to be a player's name. Two
  // accounts can have the same one.
  std::string name;
};

struct CtfdAward {
  v1::CtfdAccount account;
  int64_t value = 0;
  // Rises with each award that the site adds.
  uint32_t id = 0;
};

// One user's access to the API of a CTFd 3 site. Each call blocks, and no status repeats the token.
// A token that the site rejects is `invalid_ctfd_token`, and a site that is away or makes no sense
// is `ctfd_unavailable`.
class CtfdSite {
 public:
  CtfdSite(absl::string_view url, absl::string_view token, std::stop_token stop = {});

  // Refuses a banned user or team with `invalid_ctfd_token`, and a user without a team, on a site
  // of teams, with `no_ctfd_team`.
  absl::StatusOr<CtfdIdentity> Identify() const;

  // The rest need an admin's token. This gives the Unix time from which the public scoreboard
  // leaves out new awards, or 0.
  absl::StatusOr<int64_t> FreezeTime() const;
  // Whether the team, or on a site without teams the user, is banned. A deleted one is not.
  absl::StatusOr<bool> HasBanned(const v1::CtfdAccount& account) const;
  // `category` must need no escaping in a URL.
  absl::StatusOr<std::vector<CtfdAward>> ListAwards(absl::string_view category) const;
  // CTFd adds an award each time, and may have done so even if this fails. It adds only as much as
  // 32 bits hold. Refuses a deleted account with `no_ctfd_account`.
  absl::Status AddAward(absl::string_view category, absl::string_view name,
                        const CtfdAward& award) const;

 private:
  // The user in whose name `account` can be given an award, or 0 for a team with no member.
  absl::StatusOr<uint32_t> RecipientIn(const v1::CtfdAccount& account) const;

  // The `url` of `request` is a path within the API.
  absl::StatusOr<HttpReply> Call(HttpRequest request) const;

  std::string api_url_;
  std::string token_;
  std::stop_token stop_;
};

}  // namespace darkforest
