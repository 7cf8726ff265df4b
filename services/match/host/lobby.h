#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "common/serving/calls.h"
#include "darkforest/v1/match_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/host/live_match.h"
#include "services/match/host/tick_store.h"

namespace darkforest::host {

// How long a caller waits for a match that is neither running nor being loaded here.
inline constexpr absl::Duration kLobbyPatience = absl::Seconds(2);

// A token that a match does not know is new or made up. However many such come, the registry is
// asked about them once in this time.
inline constexpr absl::Duration kBetweenChecksOfStrangers = absl::Milliseconds(500);

// A season's number and a match's.
using MatchKey = std::pair<uint32_t, uint32_t>;

// Where new streams wait, for two things. The registry may give out this host's address before the
// host has heard of the match or loaded it. And a token is judged only by access fetched after its
// caller came, so that an old one stops working, and a new one starts, at once. Fetching
// renews the lease, so the callers of a match that is stuck wait until it is not.
class Lobby {
 public:
  // Gives a match that is running here, or null.
  using Find = std::function<std::shared_ptr<LiveMatch>(const MatchKey&)>;
  using IsLoading = std::function<bool(const MatchKey&)>;

  Lobby(Scheduler& scheduler, TickStore& store, Find find, IsLoading is_loading);

  // A player if there is a `join`, and otherwise a watcher.
  void Enter(const MatchKey& key, std::optional<v1::Join> join, std::shared_ptr<Stream> stream);

  // Looks again for the matches that callers are waiting for.
  void Recheck();

  // Sends away those who have run out of patience. Call it every so often.
  void Sweep();

 private:
  struct Visitor {
    MatchKey key;
    std::optional<v1::Join> join;
    std::shared_ptr<Stream> stream;
    absl::Time came_at;
    // Whether the match has been seen not to know its token.
    bool stranger = false;
    // The match whose access is being fetched for this visitor, if any.
    std::shared_ptr<LiveMatch> checking;
  };

  void Check();
  void OnChecked(bool fresh);
  static void Admit(Visitor& visitor, LiveMatch& match);

  Scheduler& scheduler_;
  TickStore& store_;
  Find find_;
  IsLoading is_loading_;
  std::vector<Visitor> visitors_;
  std::unique_ptr<Alarm> check_;
  bool checking_ = false;
  absl::Time next_check_ = absl::InfinitePast();
  absl::Time next_check_of_strangers_ = absl::InfinitePast();
};

}  // namespace darkforest::host
