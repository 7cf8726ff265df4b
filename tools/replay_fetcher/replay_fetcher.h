#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "common/system/thread_pool.h"

namespace darkforest {

// Fetches replays ahead of their reader, so that a season's worth does not wait for a round trip
// to the registry each.
class ReplayFetcher {
 public:
  explicit ReplayFetcher(RegistryClient registry);

  void Want(uint32_t match);
  // The replays come in the order that they were wanted. There must be one left.
  absl::StatusOr<ReplayFile> Next();

 private:
  static constexpr size_t kAhead = 16;

  void FetchAhead();

  const RegistryClient registry_;
  std::deque<uint32_t> wanted_;
  std::deque<std::future<absl::StatusOr<ReplayFile>>> on_their_way_;
  // It is last, so that its calls end before the rest goes.
  ThreadPool pool_{{.most_threads = kAhead}};
};

}  // namespace darkforest
