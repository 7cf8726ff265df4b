#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "common/game/stream.h"
#include "darkforest/v1/match_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/host/live_match.h"
#include "services/match/host/tick_writer.h"

namespace darkforest::host {

// How long a caller waits for a match that is neither running nor being loaded here.
inline constexpr absl::Duration kWaitForUnknownMatch = absl::Seconds(2);

// A token that a match does not know may be new or made up. To keep made-up ones from flooding the
// registry, it is asked about them only once in this time.
inline constexpr absl::Duration kBetweenUnknownTokenChecks = absl::Milliseconds(500);

// A season's number and a match's.
using MatchKey = std::pair<uint32_t, uint32_t>;

// Holds a new stream until its match is loaded, since the registry may give out this host's address
// before that, and until the match's tokens have been fetched again, so that a reset takes effect
// at once. Fetching renews the lease, so it is not done for a match that is stuck.
class Lobby {
 public:
  // Gives a match that is running here, or null.
  using Find = std::function<std::shared_ptr<LiveMatch>(const MatchKey&)>;
  using IsLoading = std::function<bool(const MatchKey&)>;

  Lobby(Scheduler& scheduler, TickWriter& writer, Find find, IsLoading is_loading);

  // A player if there is a `join`, and otherwise a watcher.
  void Enter(const MatchKey& key, std::optional<v1::Join> join, std::shared_ptr<Stream> stream);

  // Looks again for the matches that callers are waiting for.
  void Recheck();

  // Ends the streams that have waited too long. Call it regularly.
  void Sweep();

 private:
  struct Visitor {
    MatchKey key;
    std::optional<v1::Join> join;
    std::shared_ptr<Stream> stream;
    absl::Time came_at;
    // Whether the match has been seen not to know its token.
    bool token_unknown = false;
    // The match whose access is being fetched for this visitor, if any.
    std::shared_ptr<LiveMatch> checking;
  };

  void Check();
  void OnChecked(bool fresh);
  static void Admit(Visitor& visitor, LiveMatch& match);

  Scheduler& scheduler_;
  TickWriter& writer_;
  Find find_;
  IsLoading is_loading_;
  std::vector<Visitor> visitors_;
  std::unique_ptr<Alarm> check_;
  bool checking_ = false;
  absl::Time next_check_ = absl::InfinitePast();
  absl::Time next_unknown_token_check_ = absl::InfinitePast();
};

}  // namespace darkforest::host
