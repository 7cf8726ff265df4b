#pragma once

#include <memory>
#include <string>

#include "darkforest/v1/match_service.pb.h"
#include "tools/load/loop_call.h"
#include "tools/load/run.h"

namespace darkforest::load {

// One made-up player, who does what RunBot does without a thread: registers, checks in when grace
// opens, and plays match after match on a connection of their own.
class SwarmBot {
 public:
  SwarmBot(Run& run, std::shared_ptr<grpc::Channel> registry, absl::Duration start_after);

 private:
  // How far the bot has come in one match.
  struct Progress {
    bool joined = false;
    bool ended = false;
    // The first tick that it has not seen.
    uint32_t next_tick = 0;
  };

  void Register();
  void CheckInWhenDue();
  void AwaitSeat();
  void Join(const v1::Assignment& seat);
  void OnPlayMessage();
  void CountMissedBefore(uint32_t tick);
  void Answer(const v1::View& view);
  void OnPlayEnded(const absl::Status& status);
  void RetryAfter(const absl::Status& status, Timer& timer);

  Run& run_;
  const v1::RegisterRequest registration_;
  Line registry_;
  Timer register_{run_.loop, [this] { Register(); }};
  Timer check_in_{run_.loop, [this] { CheckInWhenDue(); }};
  Timer await_seat_{run_.loop, [this] { AwaitSeat(); }};

  v1::AwaitSeatResponse seat_news_;
  v1::Assignment seat_;
  Line host_;
  LoopCall* play_ = nullptr;
  v1::PlayResponse play_news_;
  v1::PlayRequest answer_;
  bool seated_ = false;
  Progress progress_;
  // The match that the latest Play stream saw to its end, until AwaitSeat is told; otherwise 0.
  uint32_t ended_match_ = 0;
};

}  // namespace darkforest::load
