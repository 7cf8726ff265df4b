#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "common/base/bytes.h"

namespace darkforest::simulation {

// Bugs that the simulator must catch. Each is staged in the store or the network, so the product
// has no switch for it.
enum class Sabotage {
  kNone,
  // Every write reaches the registry with its match's latest fencing number.
  kNoFencing,
  // The registry is told that a commit is done, replies, and dies before it is.
  kReplyBeforeCommit,
  // A result that comes again is logged again.
  kResultPostedTwice,
  // The clock goes back with the database, so that no registry can tell.
  kHiddenRestore,
  // A runner that takes over a match does not get its earlier views.
  kHistoryWithheld,
};

// How often each thing happened.
using Tally = std::map<std::string, uint64_t>;

struct Outcome {
  // The first promise that was broken, if any.
  absl::Status verdict;
  // Of the season's log.
  Bytes32 head{};
  Tally tally;
};

// Plays a short season on the real dispatchers and hosts, while calls, commits and processes fail,
// the clock jumps and, in every third seed, a backup is restored. Every fourth also has submitted
// bots, and runners that die and stall. Then the faults stop. The season
// must end, pass the audit, and agree with all that anyone was told. The seed alone decides what
// happens.
Outcome Simulate(uint64_t seed, Sabotage sabotage = Sabotage::kNone);

}  // namespace darkforest::simulation
