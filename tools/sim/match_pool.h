#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "darkforest/v1/settings.pb.h"
#include "services/match/engine/match_setup.h"
#include "tools/sim/cores.h"
#include "tools/sim/program_options.h"
#include "tools/sim/program_shelf.h"
#include "tools/sim/simulated_match.h"

namespace darkforest {

// Plays matches on the bare engine, one on each thread. Each thread has its own copies of the
// programs, which keep running from match to match, and from one Play to the next, until the pool
// is destroyed. Only one thread may call it at a time.
class MatchPool {
 public:
  using NextPlan = absl::FunctionRef<std::optional<MatchPlan>()>;
  using OnMatch = absl::FunctionRef<bool(const SimulatedMatch&)>;

  // Settings that are left out take their defaults, and the order is always shuffled. With 0
  // `threads` there is one for each core.
  MatchPool(v1::MatchSettings settings, uint32_t threads, ProgramOptions programs = {});
  ~MatchPool();

  // Reads and builds a bot, once. Play does so too, but there a failure ends the run. Refuses with
  // `invalid_bot` or `build_failed`.
  absl::Status Prepare(const std::string& bot);

  // Plays the plans that `next` gives, until it gives none. `on_match` gets the matches in the
  // order of their plans, however many threads there are, and returns whether to go on. If not,
  // later matches are dropped. The two are called one at a time, on any thread, and `next` runs
  // ahead.
  //
  // A program that fails is among its match's `failures`. Play itself fails on bad settings, or on
  // a bot that cannot be prepared or a file that cannot be written.
  absl::Status Play(NextPlan next, OnMatch on_match);

 private:
  struct Worker {
    ProgramShelf shelf;
    std::optional<int> core;
  };
  class Run;

  absl::StatusOr<const MatchSetup*> SetupFor(uint32_t seats);

  v1::MatchSettings settings_;
  Cores cores_;
  const size_t threads_;
  // By number of seats.
  std::map<uint32_t, MatchSetup> setups_;
  ProgramCatalog catalog_;
  std::list<Worker> workers_;
};

}  // namespace darkforest
