#pragma once

#include <filesystem>
#include <optional>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "common/rpc/listen_options.h"
#include "darkforest/v1/settings.pb.h"
#include "tools/up/commentary.h"

namespace darkforest {

struct LocalContest {
  // Holds the database and the tokens, and is made if it is missing.
  std::filesystem::path data;
  // The registry's. The match service takes the next port, and the web page the one after.
  ListenOptions listen;
  // Whether to serve TLS with a certificate of its own, for the advertised host.
  bool own_certificate = false;
  // The season to open in a folder that has none; without it, the demo. A folder that has seasons
  // carries on, and is refused with `other_season` if none of them has this one's name.
  std::optional<v1::SeasonSettings> season;
  absl::Duration length = absl::InfiniteDuration();
};

// Runs a whole contest in this process, heartbeat and runner included, until its length is up or
// SIGINT or SIGTERM comes. Call it before any thread starts.
absl::Status RunLocalContest(const LocalContest& contest, const OnNews& on_news);

}  // namespace darkforest
