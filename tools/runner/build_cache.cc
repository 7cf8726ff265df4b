#include "tools/runner/build_cache.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/game/bot_files.h"

namespace darkforest::runner {

absl::StatusOr<BuildCache::Build> BuildCache::Get(const v1::VersionId& id) {
  // Even a tiny build counts for this much, which keeps the list short enough to search.
  constexpr int64_t kLeastBytes = 64 << 10;
  const std::string key = id.SerializeAsString();
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
    return found->build;
  }
  lock.unlock();
  DF_ASSIGN_OR_RETURN(const std::string packed, fetch_(id));
  DF_ASSIGN_OR_RETURN(v1::BotFiles files, UnpackBotFiles(packed));
  Build build = std::make_shared<const v1::BotFiles>(std::move(files));
  lock.lock();
  entries_.push_front({key, build, std::max(SizeOf(*build), kLeastBytes)});
  for (bytes_ += entries_.front().bytes; bytes_ > most_bytes_; entries_.pop_back()) {
    bytes_ -= entries_.back().bytes;
  }
  return build;
}

}  // namespace darkforest::runner
