#pragma once

#include <memory>
#include <string>

#include "clients/load/loop_call.h"
#include "clients/load/run.h"
#include "darkforest/v1/match_service.pb.h"

namespace darkforest::load {

// One made-up player, who does what RunBot does without a thread: registers, checks in when grace
// opens, and plays match after match on a connection of their own.
class SwarmBot {
 public:
  SwarmBot(Run& run, std::shared_ptr<grpc::Channel> registry, absl::Duration start_after);

 private:
  void Register();
  void CheckInWhenDue();
  void AwaitSeat();
  void Join(const v1::Assignment& seat);
  void OnPlayMessage();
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
  // The latest match in which the bot was seated, and the latest that it has seen to its end.
  uint32_t joined_match_ = 0;
  uint32_t ended_match_ = 0;
  // The first tick of this match that the bot has not seen.
  uint32_t next_tick_ = 0;
};

}  // namespace darkforest::load
