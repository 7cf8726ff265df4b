#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "darkforest/v1/runner_service.pb.h"

namespace darkforest::runner {

// The builds that were used last, up to a size in all. Any thread may call.
class BuildCache {
 public:
  using Build = std::shared_ptr<const v1::BotFiles>;
  // Gives a build as PackBotFiles wrote it.
  using Fetch = std::function<absl::StatusOr<std::string>(const v1::VersionId&)>;

  BuildCache(Fetch fetch, int64_t most_bytes) : fetch_(std::move(fetch)), most_bytes_(most_bytes) {}

  absl::StatusOr<Build> Get(const v1::VersionId& id);

 private:
  struct Entry {
    std::string key;
    Build build;
    int64_t bytes = 0;
  };

  const Fetch fetch_;
  const int64_t most_bytes_;
  std::mutex mutex_;
  // The latest first.
  std::list<Entry> entries_;
  int64_t bytes_ = 0;
};

}  // namespace darkforest::runner
