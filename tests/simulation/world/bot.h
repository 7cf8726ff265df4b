#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "darkforest/v1/match_service.pb.h"
#include "tests/simulation/world/match_service.h"
#include "tests/simulation/world/network.h"
#include "tests/support/fake_stream.h"

namespace darkforest::simulation {

// A player who registers, plays every round at random, and checks in until the faults stop. Where
// the season takes submissions they make some, and only a few connect as well.
class Bot {
 public:
  // Our clients ask for the views that they lack, and forget `after_match` once they have sent it.
  // A plain bot asks for every view, and always passes the last match that it finished.
  enum class Kind { kLikeOurClients, kPlain };

  Bot(World& world, Network& network, const MatchServices& services, std::string name, Kind kind);

  const std::string& name() const { return name_; }

  // Takes the token that the organiser has reset theirs to.
  void UseToken(const std::string& token);

 private:
  using PlayStream = FakeStream<v1::PlayRequest, v1::PlayResponse>;

  void CheckInLater();
  void ReadNonce();
  void CheckIn(uint64_t nonce);
  void Submit();
  void AwaitSeat();
  void Join(const v1::Assignment& seat);
  void Hear(const v1::PlayResponse& message, Process& host);
  void See(const v1::View& view);
  void WatchStream();

  World& world_;
  Network& network_;
  const MatchServices& services_;
  Process& process_;
  const std::string name_;
  const Kind kind_;
  Caller caller_ = {.rule = {.role = v1::ROLE_PLAYER}};
  uint32_t after_match_ = 0;
  v1::Assignment seat_;
  // The first tick of that match that it has not seen.
  uint32_t next_tick_ = 0;
  std::shared_ptr<PlayStream> stream_;
  absl::Time heard_at_;
};

}  // namespace darkforest::simulation
