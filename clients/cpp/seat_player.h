#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "clients/cpp/bot_loop.h"
#include "clients/cpp/match_client.h"

namespace darkforest {

// Carries one bot through match after match, each over as many Play streams as that takes.
class SeatPlayer {
 public:
  SeatPlayer(Bot& bot, const BotOptions& options) : bot_(bot), options_(options) {}

  // Whether the last stream told that the player has died or finished, or the match was voided.
  bool done() const { return done_; }

  // Takes `seat` on `stream`, and plays until the stream ends.
  absl::Status Play(const v1::Assignment& seat, PlayStream& stream);

 private:
  // How far the bot has come in one match.
  struct Progress {
    bool begun = false;
    // The first tick that the bot has not seen, and its last answer.
    uint32_t next_tick = 0;
    v1::PlayRequest answer;
  };

  absl::Status Handle(const v1::PlayResponse& message, PlayStream& stream);
  absl::Status AnswerView(const v1::View& view, PlayStream& stream);

  Bot& bot_;
  const BotOptions& options_;
  v1::Assignment seat_;
  Progress progress_;
  bool done_ = false;
};

}  // namespace darkforest
