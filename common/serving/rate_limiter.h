#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/time/time.h"

namespace darkforest {

// A token bucket for each key, in fixed memory however many keys a hostile caller invents: keys
// share a bucket when their hashes collide, which is rare and which nobody outside can arrange.
class RateLimiter {
 public:
  RateLimiter(int burst, int per_second)
      : cost_(1'000'000'000 / per_second), credit_(cost_ * burst) {}

  // Whether `key` may make one more call at `now`, which is then counted.
  template <typename Key>
  bool Admit(const Key& key, absl::Time now) {
    const int64_t nanos = absl::ToUnixNanos(now);
    int64_t& full_at = full_at_[absl::Hash<Key>()(key) % kBuckets];
    const int64_t later = std::max(full_at, nanos) + cost_;
    if (later - nanos > credit_) return false;
    full_at = later;
    return true;
  }

 private:
  static constexpr size_t kBuckets = 1 << 16;

  // All in nanoseconds. A bucket is just the time at which it will have refilled.
  int64_t cost_;
  int64_t credit_;
  std::vector<int64_t> full_at_ = std::vector<int64_t>(kBuckets);
};

}  // namespace darkforest
