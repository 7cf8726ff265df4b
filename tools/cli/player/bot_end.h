#pragma once

#include "absl/status/statusor.h"
#include "clients/cpp/bot_loop.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {

// Says why play stopped. None of the ways in which it can end is a failure, so that a supervisor
// does not start a replaced bot again to fight the newer one for the seat.
inline absl::Status ReportEnd(const absl::StatusOr<BotEnd>& end) {
  if (!end.ok()) return end.status();
  if (*end == BotEnd::kSeasonEnded) PrintNote("The season has ended.");
  if (*end == BotEnd::kOut) PrintNote("You are out of the season; `darkforest status` says why.");
  if (*end == BotEnd::kReplaced) PrintNote("Stopped, because a newer bot replaced this one.");
  return absl::OkStatus();
}

}  // namespace darkforest::cli
