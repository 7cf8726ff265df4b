#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/match/engine/match.h"
#include "services/match/engine/match_setup.h"
#include "services/match/replay/tick_input.h"
#include "tools/pipes/bot_process.h"
#include "tools/pipes/line_protocol.h"
#include "tools/sim/simulated_match.h"

namespace darkforest {

// What a program did about one view.
struct Turn {
  // Empty if none was accepted.
  Chain chain;
  // It lasts until the next call to the program.
  absl::string_view note;
  // Absent if the tick closed with no word from it.
  std::optional<absl::Duration> thought;
  // Whether it lost the tick to a sandbox's limit on CPU time. Absent outside a sandbox.
  std::optional<bool> over_time;
  RefusalCounts refusals;
  // The first chain that was refused, and why, safe to print.
  std::string refusal;
};

// A running copy of someone's program, which plays one seat at a time, match after match. It is for
// one thread at a time.
class SimProgram {
 public:
  virtual ~SimProgram() = default;

  // `setup` outlives the program.
  virtual void BeginMatch(const MatchSetup& setup, const Match& match, const MatchPlan& plan) = 0;

  // Shows a living seat its view, and waits for the answer. Fails with `bot_failed` if the program
  // has ended or hangs, after which it is of no further use.
  virtual absl::StatusOr<Turn> Play(const Match& match, SeatNumber seat) = 0;

  // The seat has died, or the match is over. It may fail as Play does.
  virtual absl::Status EndMatch(const Match& match, SeatNumber seat) = 0;

  // After a failure, the tick from which it had said nothing, if ticks can close without it.
  virtual std::optional<TickNumber> silent_since() const { return std::nullopt; }

  // Tells it that there is no more to play, without waiting for it to exit.
  virtual void Dismiss() { process().Dismiss(); }

  virtual BotProcess& process() = 0;
};

// Starts a program that counts as hung after `patience`. Any thread may call.
using ProgramStarter = std::function<absl::StatusOr<std::unique_ptr<SimProgram>>(
    Launch launch, absl::Duration patience)>;

// The ProgramStarter for the line protocol.
absl::StatusOr<std::unique_ptr<SimProgram>> StartPipedProgram(Launch launch,
                                                              absl::Duration patience);

}  // namespace darkforest
