#pragma once

#include <cstdint>
#include <optional>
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
};

// One user's access to the API of a CTFd 3 site. Each call blocks for up to 10 s a request, and no
// status repeats the token. A token that the site rejects is `invalid_ctfd_token`, and a site that
// is away or makes no sense is `ctfd_unavailable`.
class CtfdSite {
 public:
  CtfdSite(absl::string_view url, absl::string_view token, std::stop_token stop = {});

  // Refuses a user without a team, on a site of teams, with `no_ctfd_team`.
  absl::StatusOr<CtfdIdentity> Identify() const;

  // These two need an admin's token. `category` must need no escaping in a URL.
  absl::StatusOr<std::vector<CtfdAward>> ListAwards(absl::string_view category) const;
  // CTFd adds an award each time, and may have done so even if this fails.
  absl::Status AddAward(absl::string_view category, absl::string_view name,
                        const CtfdAward& award) const;

 private:
  absl::StatusOr<HttpReply> Call(absl::string_view path,
                                 std::optional<std::string> body = std::nullopt) const;

  std::string api_url_;
  std::string token_;
  std::stop_token stop_;
};

}  // namespace darkforest
