#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "absl/time/time.h"

namespace darkforest::cli {

// A bar on stderr with the time left, drawn only on a terminal and erased when it is destroyed.
// Any thread may advance it, as often as it likes.
class ProgressBar {
 public:
  // `unit` is what is counted, such as "matches".
  ProgressBar(std::string unit, uint64_t total);
  ~ProgressBar();

  void Advance(uint64_t count = 1);

 private:
  const std::string unit_;
  const uint64_t total_;
  const bool visible_;
  const absl::Time started_;

  std::mutex mutex_;
  uint64_t done_ = 0;
  absl::Time drawn_;
};

}  // namespace darkforest::cli
