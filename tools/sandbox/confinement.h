#pragma once

#include <cstdint>

#include "absl/time/time.h"

namespace darkforest {

// The limits of one sandbox, each for all of its processes together. docs/limits.md lists them.
struct Confinement {
  int64_t memory_bytes = 256 << 20;
  // What it may write beyond the files that it is given. That counts as memory too.
  int64_t scratch_bytes = 16 << 20;
  // Processes and threads.
  int tasks = 64;
  // For each process.
  int open_files = 128;
};

// What a bot may print in one match, or a build in all.
inline constexpr int64_t kMostPrintedBytes = 8 << 20;

struct BuildLimits {
  Confinement confinement = {
      .memory_bytes = 1 << 30, .scratch_bytes = 256 << 20, .tasks = 256, .open_files = 1024};
  absl::Duration cpu = absl::Minutes(1);
  // How long it may spend with nothing ready to run.
  absl::Duration sleep = absl::Seconds(20);
};

}  // namespace darkforest
