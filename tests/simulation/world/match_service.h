#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "services/match/host/host.h"
#include "tests/simulation/world/network.h"
#include "tests/simulation/world/world.h"

namespace darkforest::simulation {

// A match service process. Destroying it is a crash.
class MatchService : private host::RegistryLink, private host::Monitor {
 public:
  MatchService(World& world, Network& network, const std::string& address)
      : world_(world),
        network_(network),
        process_(world.NewProcess()),
        host_({process_, *this, *this}, address, world.random.NextBytes32()) {}
  ~MatchService() override { process_.Kill(); }

  Process& process() { return process_; }
  host::Host& host() { return host_; }

  // As on SIGTERM. `exit` runs in its own turn once the matches are handed back.
  void Stop(const Task& exit) {
    if (std::exchange(stopping_, true)) return;
    process_.After({}, [this, exit] { host_.Leave([this, exit] { process_.After({}, exit); }); });
  }

 private:
  void Call(const v1::ClaimMatchesRequest& request, Done<v1::ClaimMatchesResponse> done) override {
    network_.Call(process_, {}, request, std::move(done));
  }
  void Call(const v1::ListTicksRequest& request, Done<v1::ListTicksResponse> done) override {
    network_.Call(process_, {}, request, std::move(done));
  }
  void Call(const v1::StoreTicksRequest& request, Done<v1::StoreTicksResponse> done) override {
    network_.Call(process_, {}, request, std::move(done));
  }
  void Call(const v1::ReleaseMatchesRequest& request,
            Done<v1::ReleaseMatchesResponse> done) override {
    network_.Call(process_, {}, request, std::move(done));
  }

  void TicksStored(int ticks, absl::Duration /*took*/) override {
    world_.witness.tally["ticks"] += ticks;
  }

  World& world_;
  Network& network_;
  Process& process_;
  bool stopping_ = false;
  host::Host host_;
};

// By address. Null where one is down.
using MatchServices = std::map<std::string, std::unique_ptr<MatchService>>;

}  // namespace darkforest::simulation
