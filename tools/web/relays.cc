#include "tools/web/relays.h"

#include <utility>

#include "clients/cpp/client_options.h"

namespace darkforest::web {
namespace {

constexpr absl::Duration kSweepEvery = absl::Seconds(1);
// How long a relay outlives its last viewer, who may only be changing pages.
constexpr absl::Duration kLinger = absl::Seconds(30);

}  // namespace

Relays::Relays(Feed feed, Metrics& metrics)
    : feed_(std::move(feed)),
      viewers_gauge_(metrics.Gauge("darkforest_web_viewers", "Open streams to browsers")),
      relays_gauge_(metrics.Gauge("darkforest_web_relays", "Seasons and matches being followed")),
      sweeper_([this](const std::stop_token& stop) {
        while (SleepUnlessStopped(kSweepEvery, stop)) Sweep();
      }) {}

void Relays::Join(const Topic& topic, const std::shared_ptr<http::Exchange>& viewer,
                  const std::string& token) {
  const std::lock_guard lock(mutex_);
  Relay& relay = relays_[topic];
  if (relay.broadcast && relay.broadcast->Join(viewer, token)) return;
  relay.broadcast = std::make_shared<Broadcast>();
  relay.broadcast->Join(viewer, token);
  relay.thread =
      std::jthread([this, topic, broadcast = relay.broadcast](const std::stop_token& stop) {
        feed_(topic, *broadcast, stop);
        broadcast->Close();
      });
}

void Relays::Sweep() {
  const std::lock_guard lock(mutex_);
  std::erase_if(relays_,
                [](const auto& relay) { return relay.second.broadcast->CloseIfEmptyFor(kLinger); });
  size_t viewers = 0;
  for (const auto& [topic, relay] : relays_) viewers += relay.broadcast->viewers();
  viewers_gauge_.Set(viewers);
  relays_gauge_.Set(relays_.size());
}

}  // namespace darkforest::web
