#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "darkforest/v1/match_service.pb.h"
#include "tests/simulation/world/match_service.h"
#include "tests/simulation/world/network.h"
#include "tests/support/fake_stream.h"

namespace darkforest::simulation {

// A player who registers, plays every round at random, and checks in until the faults stop.
class Bot {
 public:
  Bot(World& world, Network& network, const MatchServices& services, std::string name);

  const std::string& name() const { return name_; }

  // Takes the token that the organiser has reset theirs to.
  void UseToken(const std::string& token);

 private:
  using PlayStream = FakeStream<v1::PlayRequest, v1::PlayResponse>;

  void CheckInLater();
  void CheckIn(uint64_t nonce);
  void AwaitSeat();
  void Join(const v1::Assignment& seat);
  void Hear(const v1::PlayResponse& message, uint32_t match, Process& host);
  void WatchStream();

  World& world_;
  Network& network_;
  const MatchServices& services_;
  Process& process_;
  const std::string name_;
  Caller caller_ = {.rule = {.role = v1::ROLE_PLAYER}};
  uint32_t last_match_played_ = 0;
  std::shared_ptr<PlayStream> stream_;
  absl::Time heard_at_;
};

}  // namespace darkforest::simulation
