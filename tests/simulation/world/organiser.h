#pragma once

#include <cstdint>
#include <list>

#include "absl/time/time.h"
#include "darkforest/v1/registry_service.pb.h"
#include "tests/simulation/world/bot.h"
#include "tests/simulation/world/match_service.h"
#include "tests/simulation/world/network.h"

namespace darkforest::simulation {

// Every season's `outage_after`.
inline constexpr absl::Duration kOutageAfter = absl::Seconds(5);

// Creates a season of a random kind, lets the bots in, and is its admin, heartbeat and sequencer.
class Organiser {
 public:
  Organiser(World& world, Network& network, const MatchServices& services,
            const MemoryDatabase& database);

  // Whether the season has ended and its last match has closed.
  bool finished() const { return finished_; }

 private:
  void Create(const MemoryDatabase& database);
  void Beat();
  void Tend(const v1::Season& season);
  void Meddle(const v1::Season& season);
  void LookForLastMatch();

  // For a call whose answer only the witness needs.
  template <typename Response, typename Request>
  void Order(const Request& request) {
    network_.Insist<Response>(process_, {}, request, [](const auto& /*answer*/) {});
  }

  World& world_;
  Network& network_;
  const MatchServices& services_;
  Process& process_;
  std::list<Bot> bots_;
  uint64_t requests_ = 0;
  bool has_reset_a_token_ = false;
  bool finished_ = false;
};

}  // namespace darkforest::simulation
