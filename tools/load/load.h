#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "clients/cpp/match_client.h"
#include "darkforest/v1/load.pb.h"
#include "darkforest/v1/registry_service.pb.h"

// The load generator. Its players are real ones, who stay in their season for good. A call that
// fails for the moment is made again, so a run outlasts a restart of either service.
namespace darkforest::load {

struct Target {
  // The registry's "host:port".
  std::string registry;
  // It must be open to anyone.
  v1::Season season;
};

struct Run;
class SwarmBot;

// Bots that register, check in and play until they are destroyed, all on one thread. Each has its
// own connection to the match service.
class Swarm {
 public:
  static absl::StatusOr<std::unique_ptr<Swarm>> Start(const Target& target, uint32_t bots);
  ~Swarm();

  // What has happened so far. Any thread may call.
  v1::LoadReport Report() const;

 private:
  explicit Swarm(const Target& target);

  std::unique_ptr<Run> run_;
  std::vector<std::unique_ptr<SwarmBot>> bots_;
};

// Registers `players`, with `in_flight` calls at a time, and adds their tokens to `tokens`.
absl::StatusOr<v1::LoadReport> RegisterPlayers(const Target& target, uint32_t players,
                                               uint32_t in_flight, std::vector<std::string>& tokens,
                                               const std::stop_token& stop = {});

// Checks each player in once, with `in_flight` calls at a time. A player whose nonce is not `nonce`
// takes two more calls.
absl::StatusOr<v1::LoadReport> CheckInPlayers(const Target& target,
                                              const std::vector<std::string>& tokens,
                                              uint32_t in_flight, const std::stop_token& stop = {},
                                              uint64_t nonce = 0);

// Plays `setup` as fast as the server answers, for `span` or until the client's stop.
absl::StatusOr<v1::LoadReport> Practise(const MatchClient& server, const v1::PracticeSetup& setup,
                                        absl::Duration span);

}  // namespace darkforest::load
