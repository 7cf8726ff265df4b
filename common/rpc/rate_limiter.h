#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace darkforest {

// How many calls may come at once, and how many each second after that.
struct CallRate {
  // What a caller who goes faster is refused with.
  absl::string_view reason;
  int burst = 0;
  int per_second = 0;
};

// A token bucket for each key, in fixed memory however many keys a hostile caller invents: keys
// share a bucket when their hashes collide, which is rare and which nobody outside can arrange.
class RateLimiter {
 public:
  explicit RateLimiter(const CallRate& rate)
      : rate_(rate), cost_(1'000'000'000 / rate.per_second), credit_(cost_ * rate.burst) {}

  const CallRate& rate() const { return rate_; }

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

  CallRate rate_;
  // All in nanoseconds. A bucket is stored as the time at which it will be full again.
  int64_t cost_;
  int64_t credit_;
  std::vector<int64_t> full_at_ = std::vector<int64_t>(kBuckets);
};

}  // namespace darkforest
