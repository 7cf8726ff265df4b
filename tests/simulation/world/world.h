#pragma once

#include <cstdint>
#include <list>

#include "absl/time/time.h"
#include "common/base/random.h"
#include "tests/simulation/world/process.h"
#include "tests/simulation/world/simulation.h"
#include "tests/simulation/world/witness.h"
#include "tests/support/fake_scheduler.h"

namespace darkforest::simulation {

// The chance of each small fault, in thousandths.
struct FaultRates {
  uint32_t lost_message = 0;
  uint32_t repeated_message = 0;
  uint32_t slow_message = 0;
  uint32_t failed_commit = 0;
  uint32_t failed_read = 0;
};

// What every part of one simulation shares.
//
// Draw at most once in an expression: compilers order arguments differently, and a seed must mean
// the same on each.
struct World {
  World(uint64_t seed, Sabotage sabotage)
      : random(SeedFromNumber(seed)),
        sabotage(sabotage),
        has_restore(seed % 3 == 0),
        takes_submissions(seed % 4 == 1),
        creates_late(seed % 10 == 0) {}

  bool Chance(uint32_t thousandths) { return thousandths != 0 && random.Below(1000) < thousandths; }
  absl::Duration UpTo(absl::Duration most) {
    return absl::Milliseconds(1 + random.Below(absl::ToInt64Milliseconds(most)));
  }

  // It lasts as long as the world, so a message may be sent to one that has died.
  Process& NewProcess() { return processes.emplace_back(timeline); }

  FakeScheduler timeline;
  Random random;
  const Sabotage sabotage;
  // Whether the database is to go back to a backup, whether it has, and whether the replicas stayed
  // up through that.
  const bool has_restore;
  bool restored = false;
  bool rewound = false;
  // Whether the season takes submitted bots, and so has runners.
  const bool takes_submissions;
  // Whether the next request to create the season is to be for one that is already over.
  bool creates_late;
  FaultRates fault_rates;
  // Set once the faults have stopped.
  bool calm = false;
  Witness witness;
  std::list<Process> processes;
};

}  // namespace darkforest::simulation
