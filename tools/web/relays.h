#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "common/rpc/metrics.h"
#include "darkforest/v1/events.pb.h"
#include "tools/web/broadcast.h"

namespace darkforest::web {

// What a viewer follows, and as whom.
struct Topic {
  auto operator<=>(const Topic&) const = default;
  bool restricted() const { return role != v1::ROLE_UNSPECIFIED; }

  uint32_t season = 0;
  // 0 for the season itself.
  uint32_t match = 0;
  // Spectator or admin if it holds what the public may not see. They are kept apart, since a freeze
  // can begin at any tick, and hides the board from spectators too.
  v1::Role role = v1::ROLE_UNSPECIFIED;
};

// One broadcast for each topic that has viewers, with one thread that feeds it from upstream. Any
// thread may call.
class Relays {
 public:
  // Feeds a broadcast until the topic is over or a stop is requested.
  using Feed = std::function<void(const Topic&, Broadcast&, const std::stop_token&)>;

  Relays(Feed feed, Metrics& metrics);

  // Begins the viewer's stream. The caller must have checked that they may see `topic`.
  void Join(const Topic& topic, const std::shared_ptr<http::Exchange>& viewer,
            const std::string& token);

 private:
  struct Relay {
    std::shared_ptr<Broadcast> broadcast;
    std::jthread thread;
  };

  // Stops the relays that are over, or that everyone left a while ago.
  void Sweep();

  const Feed feed_;
  prometheus::Gauge& viewers_gauge_;
  prometheus::Gauge& relays_gauge_;
  std::mutex mutex_;
  std::map<Topic, Relay> relays_;
  std::jthread sweeper_;
};

}  // namespace darkforest::web
