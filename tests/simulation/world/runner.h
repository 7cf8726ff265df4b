#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>

#include "darkforest/v1/runner_match_service.pb.h"
#include "darkforest/v1/runner_service.pb.h"
#include "tests/simulation/world/match_service.h"
#include "tests/simulation/world/network.h"
#include "tests/simulation/world/submitted_mind.h"
#include "tests/support/fake_stream.h"

namespace darkforest::simulation {

// A runner process, which checks one version at a time and takes every match. Destroying it is a
// crash.
class Runner {
 public:
  Runner(World& world, Network& network, const MatchServices& services);
  ~Runner();

  Process& process() { return process_; }

 private:
  using RunStream = FakeStream<v1::RunMatchesRequest, v1::RunMatchesResponse>;
  using MindsBySeat = std::map<uint32_t, SubmittedMind>;

  struct Link {
    Process& host;
    std::shared_ptr<RunStream> stream;
    // What it has yet to read.
    std::deque<v1::RunMatchesResponse> inbox;
    // By offer.
    std::map<uint64_t, MindsBySeat> matches;
  };

  void AwaitWork();
  void Check(const v1::ClaimedCheck& check);
  void Connect(const std::string& address);
  void RenewLeases();
  void Hear(Link& link, const v1::RunMatchesResponse& message);
  void Think(Link& link, const v1::MatchNews& news);
  void Send(const Link& link, const v1::RunMatchesRequest& request, absl::Duration within);

  World& world_;
  Network& network_;
  const MatchServices& services_;
  Process& process_;
  const Caller caller_ = {.rule = {.role = v1::ROLE_RUNNER}, .role = v1::ROLE_RUNNER};
  // Its name and its check.
  v1::AwaitWorkRequest state_;
  // By address.
  std::map<std::string, std::shared_ptr<Link>> links_;
};

}  // namespace darkforest::simulation
