#pragma once

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/submission_service.pb.h"
#include "services/match/engine/seat_and_tick.h"
#include "tools/sandbox/capped_output.h"

namespace darkforest {

// Gathers a bot's v1::BotLog for one match, in bounded memory.
class MatchLog {
 public:
  void AddLine(absl::string_view line) { output_.Add(line); }
  void AddTick() { log_.set_ticks(log_.ticks() + 1); }
  void AddCpuOfTick(absl::Duration cpu);
  // `why` follows the bot's name. `out` says that it loses the remaining ticks for the same reason.
  void AddLoss(TickNumber tick, absl::string_view why, bool out);

  // Gives the log, and starts another.
  v1::BotLog Take();

 private:
  v1::BotLog log_;
  CappedOutput output_;
  int unlisted_losses_ = 0;
};

}  // namespace darkforest
