#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "clients/cpp/bot_loop.h"
#include "clients/cpp/match_client.h"

namespace darkforest {

// Carries one bot through one match, over as many Play streams as that takes.
class SeatPlayer {
 public:
  SeatPlayer(Bot& bot, const BotOptions& options, const v1::Assignment& seat);

  uint32_t match() const { return join_.join().match(); }

  // Whether the player has died or finished, or the match was voided.
  bool done() const { return done_; }

  // Joins on `stream` and plays until it ends.
  absl::Status Play(PlayStream& stream);

 private:
  absl::Status Handle(const v1::PlayResponse& message, PlayStream& stream);
  void AnswerView(const v1::View& view, PlayStream& stream);

  Bot& bot_;
  const BotOptions& options_;
  v1::PlayRequest join_;
  bool begun_ = false;
  bool done_ = false;
  // The first tick that the bot has not seen, and its answer to the one before.
  uint32_t next_tick_ = 0;
  v1::PlayRequest answer_;
};

}  // namespace darkforest
