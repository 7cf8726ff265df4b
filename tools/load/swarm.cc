#include "common/base/status.h"
#include "common/rpc/channel/channel.h"
#include "tools/load/load.h"
#include "tools/load/run.h"
#include "tools/load/swarm_bot.h"

namespace darkforest::load {
namespace {

// Enough connections to reach every replica behind a balancer.
constexpr uint32_t kBotsPerRegistryConnection = 50;
constexpr absl::Duration kBetweenArrivals = absl::Microseconds(500);

}  // namespace

absl::StatusOr<std::unique_ptr<Swarm>> Swarm::Start(const Target& target, uint32_t bots) {
  std::unique_ptr<Swarm> swarm(new Swarm(target));
  std::shared_ptr<grpc::Channel> registry;
  for (uint32_t bot = 0; bot < bots; ++bot) {
    if (bot % kBotsPerRegistryConnection == 0) {
      DF_ASSIGN_OR_RETURN(registry, OpenChannel(target.registry, {.own_connection = true}));
    }
    swarm->bots_.push_back(
        std::make_unique<SwarmBot>(*swarm->run_, registry, bot * kBetweenArrivals));
  }
  swarm->run_->loop.Start();
  return swarm;
}

Swarm::Swarm(const Target& target) : run_(new Run{target.season}) {}

Swarm::~Swarm() { run_->loop.Stop(); }

v1::LoadReport Swarm::Report() const {
  v1::LoadReport report;
  run_->loop.PostAndWait([&] { report = run_->tally.Report(); });
  return report;
}

}  // namespace darkforest::load
