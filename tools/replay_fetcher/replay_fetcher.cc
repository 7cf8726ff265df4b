#include "tools/replay_fetcher/replay_fetcher.h"

#include <utility>

namespace darkforest {

ReplayFetcher::ReplayFetcher(RegistryClient registry) : registry_(std::move(registry)) {
  pool_.Start({});
}

void ReplayFetcher::Want(uint32_t match) {
  wanted_.push_back(match);
  FetchAhead();
}

absl::StatusOr<ReplayFile> ReplayFetcher::Next() {
  absl::StatusOr<ReplayFile> replay = on_their_way_.front().get();
  on_their_way_.pop_front();
  FetchAhead();
  return replay;
}

void ReplayFetcher::FetchAhead() {
  for (; !wanted_.empty() && on_their_way_.size() < kAhead; wanted_.pop_front()) {
    std::packaged_task<absl::StatusOr<ReplayFile>()> fetch(
        [this, match = wanted_.front()] { return registry_.WholeReplay(match); });
    on_their_way_.push_back(fetch.get_future());
    pool_.Post(std::move(fetch));
  }
}

}  // namespace darkforest
