#include "services/match/host/trailing_copy.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/check.h"

namespace darkforest::host {

struct TrailingCopy::State {
  void Play(TickNumber target) {
    if (!recording) {
      absl::StatusOr<Recording> started = Recording::Start(std::move(header));
      DF_CHECK(started.ok());
      recording.emplace(*std::move(started));
      visit(*recording, target == TickNumber(0));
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

TrailingCopy::TrailingCopy(Scheduler& scheduler, const Replay& live, Visit visit,
                           std::function<void()> on_progress)
    : scheduler_(scheduler),
      live_(live),
      state_(std::make_shared<State>(State{.header = live.header, .visit = std::move(visit)})),
      on_progress_(std::move(on_progress)) {}

void TrailingCopy::AdvanceTowards(TickNumber tick) {
  if (busy_ || next_tick_ > tick) return;
  const TickNumber from = std::max(next_tick_, TickNumber(1)) - 1;
  const TickNumber to = std::min(tick, from + kTicksPerJob);
  state_->ticks.resize(to - from);
  for (TickInput& input : state_->ticks) DF_CHECK(live_.ticks.Read(cursor_, input));
  busy_ = true;
  // The job does nothing if this object has been destroyed.
  const auto play = [weak = std::weak_ptr(state_), tick] {
    if (const std::shared_ptr<State> state = weak.lock()) state->Play(tick);
  };
  scheduler_.RunAside(play, guard_.Wrap([this, to, on_progress = on_progress_] {
    busy_ = false;
    next_tick_ = to + 1;
    on_progress();
  }));
}

}  // namespace darkforest::host
