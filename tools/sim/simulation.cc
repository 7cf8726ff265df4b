#include "tools/sim/simulation.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/bytes.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "services/match/bots/house_bot.h"
#include "services/match/engine/match.h"
#include "services/match/engine/match_setup.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/replay.h"

namespace darkforest {
namespace {

constexpr uint32_t kMostThreads = 1024;

v1::ReplayHeader HeaderOf(const Simulation& simulation, const MatchSetup& setup,
                          const Bytes32& seed, const SimulatedMatch& played) {
  v1::ReplayHeader header;
  header.set_match(played.number);
  header.set_round(played.number);
  *header.mutable_settings() = setup.settings();
  header.set_seed(AsString(seed));
  for (const std::string& name : simulation.lineup) header.add_seats()->set_name(name);
  *header.mutable_result() = played.result;
  return header;
}

absl::StatusOr<SimulatedMatch> PlayMatch(const Simulation& simulation, const MatchSetup& setup,
                                         uint32_t number) {
  const Bytes32 seed = Random(SeedFromNumber(simulation.seed), number).NextBytes32();
  BySeat<std::unique_ptr<HouseBot>> bots(setup.seats());
  for (const SeatNumber seat : FirstSeats(bots.size())) {
    DF_ASSIGN_OR_RETURN(bots[seat],
                        MakeHouseBot(simulation.lineup[seat.value()], setup.rules(), seed, seat));
  }

  const bool recorded = !simulation.replays.empty();
  Placement placement = setup.Place(seed);
  Match match(setup, placement, seed);
  TickLog log;
  for (TickInput tick; !match.over(); tick.moves.clear()) {
    for (const SeatNumber seat : FirstSeats(bots.size())) {
      if (match.alive(seat)) tick.moves.push_back({seat, bots[seat]->Act(match.ViewOf(seat))});
    }
    match.Step({}, tick.moves);
    if (recorded) log.Append(tick);
  }

  SimulatedMatch played = {number, std::move(placement.spawns), ResultOf(match)};
  if (recorded) {
    const Replay replay = {HeaderOf(simulation, setup, seed, played), std::move(log)};
    DF_RETURN_IF_ERROR(WriteFile(ReplayPath(simulation.replays, number), EncodeReplay(replay)));
  }
  return played;
}

}  // namespace

absl::Status Simulate(const Simulation& simulation,
                      absl::FunctionRef<void(const SimulatedMatch&)> on_match) {
  v1::MatchSettings settings = simulation.settings;
  settings.set_order(v1::ORDER_SHUFFLED);
  DF_ASSIGN_OR_RETURN(const MatchSetup setup,
                      MatchSetup::Compile(settings, simulation.lineup.size()));
  if (!simulation.replays.empty()) DF_RETURN_IF_ERROR(CreateFolder(simulation.replays));

  std::mutex mutex;
  uint32_t begun = 0;
  absl::Status status;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (status.ok() && begun < simulation.matches) {
      const uint32_t number = ++begun;
      lock.unlock();
      const absl::StatusOr<SimulatedMatch> played = PlayMatch(simulation, setup, number);
      lock.lock();
      status.Update(played.status());
      if (played.ok()) on_match(*played);
    }
  };
  const uint32_t wanted =
      simulation.threads > 0 ? simulation.threads : std::thread::hardware_concurrency();
  std::vector<std::thread> helpers;
  for (uint32_t i = 1; i < std::min({wanted, simulation.matches, kMostThreads}); ++i) {
    helpers.emplace_back(work);
  }
  work();
  for (std::thread& helper : helpers) helper.join();
  return status;
}

std::filesystem::path ReplayPath(const std::filesystem::path& folder, uint32_t match) {
  return folder / absl::StrCat("match-", match, ".replay");
}

}  // namespace darkforest
