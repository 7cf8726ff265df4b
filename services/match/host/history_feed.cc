#include "services/match/host/history_feed.h"

#include <utility>

#include "services/match/engine/messages.h"

namespace darkforest::host {

HistoryFeed::HistoryFeed(Scheduler& scheduler, const Replay& live, uint32_t seat,
                         std::function<void()> on_progress)
    : follower_(
          scheduler, live,
          [page = page_, seat](const Recording& copy, bool /*latest*/) {
            FillView(copy.match().ViewOf(seat), *page->mutable_history()->add_views());
          },
          std::move(on_progress)) {}

bool HistoryFeed::Feed(Stream& stream, uint32_t tick) {
  if (follower_.busy()) return false;
  if (page_->has_history()) {
    stream.Write(*page_);
    page_->Clear();
  }
  if (follower_.visited() >= tick) return true;
  if (stream.unsent() == 0) follower_.HeadFor(tick - 1);
  return false;
}

}  // namespace darkforest::host
