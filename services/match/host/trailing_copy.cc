#include "services/match/host/follower.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "common/core/check.h"

namespace darkforest::host {

struct Follower::Copy {
  void Play(uint32_t target) {
    if (!recording) {
      absl::StatusOr<Recording> started = Recording::Start(std::move(header));
      DF_CHECK(started.ok());
      recording.emplace(*std::move(started));
      visit(*recording, target == 0);
    }
    for (const TickInput& tick : ticks) {
      recording->Play(tick);
      visit(*recording, recording->match().tick() == target);
    }
  }

  v1::ReplayHeader header;
  Visit visit;
  std::optional<Recording> recording;
  std::vector<TickInput> ticks;
};

Follower::Follower(Scheduler& scheduler, const Replay& live, Visit visit,
                   std::function<void()> on_progress)
    : scheduler_(scheduler),
      live_(live),
      copy_(std::make_shared<Copy>(Copy{.header = live.header, .visit = std::move(visit)})),
      on_progress_(std::move(on_progress)) {}

void Follower::HeadFor(uint32_t tick) {
  if (busy_ || visited_ > tick) return;
  const uint32_t from = std::max(visited_, 1U) - 1;
  const uint32_t to = std::min(tick, from + kTicksPerStretch);
  copy_->ticks.resize(to - from);
  for (TickInput& input : copy_->ticks) DF_CHECK(live_.ticks.Read(cursor_, input));
  busy_ = true;
  // Skipped if the follower has gone.
  const auto play = [weak = std::weak_ptr(copy_), tick] {
    if (const std::shared_ptr<Copy> copy = weak.lock()) copy->Play(tick);
  };
  scheduler_.RunAside(play, lifeline_.Guard([this, to, on_progress = on_progress_] {
    busy_ = false;
    visited_ = to + 1;
    on_progress();
  }));
}

}  // namespace darkforest::host
