// The engine, the simulator and replays, in one process and on one thread.

#include <cstdint>
#include <string>
#include <vector>

#include "benchmark/benchmark.h"
#include "clients/maps/generator.h"
#include "clients/sim/simulation.h"
#include "common/core/check.h"
#include "common/core/random.h"
#include "services/match/bots/tactics.h"
#include "services/match/engine/match.h"
#include "services/match/engine/match_setup.h"
#include "services/match/replay/playback.h"
#include "services/match/replay/recording.h"

namespace darkforest {
namespace {

constexpr uint32_t kSeats = 30;

// Turns at random, walks where it sees that to be safe, and attacks in a quarter of its ticks.
Chain CheapPolicy(const View& view, Random& random) {
  const uint32_t bits = random.NextWord();
  Chain chain;
  if (bots::IsSafeStep(view, view.facing)) chain.Walk();
  if ((bits & 12) == 0)
    view.bag.empty() ? chain.Punch() : chain.Fire((bits >> 8) % view.bag.size());
  return chain.Turn(kDirections[bits & 3]);
}

void Answer(const Match& match, Random& random, std::vector<Move>& moves) {
  moves.clear();
  for (uint32_t seat = 0; seat < match.seats(); ++seat) {
    if (match.alive(seat)) moves.push_back({seat, CheapPolicy(match.ViewOf(seat), random)});
  }
}

// Nobody dies, so that every tick has all its players.
v1::MatchSettings Harmless() {
  v1::MatchSettings settings;
  settings.mutable_player()->set_armor(1000);
  settings.mutable_items()->mutable_mine()->set_count(0);
  settings.mutable_items()->mutable_foil()->set_percent(0);
  return settings;
}

// An item is a player-tick: one living player's view built and chain resolved.
void PlayMatches(benchmark::State& state, const v1::MatchSettings& settings, uint32_t seats) {
  const MatchSetup setup = MatchSetup::Compile(settings, seats).value();
  Random random(SeedFromNumber(1));
  std::vector<Move> moves;
  int64_t player_ticks = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (Match match(setup, random.NextBytes32()); !match.over(); match.Step({}, moves)) {
      Answer(match, random, moves);
      player_ticks += moves.size();
    }
  }
  state.SetItemsProcessed(player_ticks);
}

void Engine(benchmark::State& state) { PlayMatches(state, {}, kSeats); }
BENCHMARK(Engine);

void EngineAllAlive(benchmark::State& state) { PlayMatches(state, Harmless(), kSeats); }
BENCHMARK(EngineAllAlive);

// 200 seats on 250×250 cells strewn with sophons, and with flags that swell the bags.
void EngineHuge(benchmark::State& state) {
  v1::MatchSettings settings = Harmless();
  settings.set_map(GenerateMap(1, {250, 250}).ToText());
  settings.mutable_items()->mutable_sophon()->set_count(5000);
  settings.mutable_items()->mutable_flag()->set_count(5000);
  PlayMatches(state, settings, 200);
}
BENCHMARK(EngineHuge);

// An item is a player-tick.
void SimWanderers(benchmark::State& state) {
  Simulation simulation = {.lineup = {kSeats, "wanderer"}, .matches = 10, .threads = 1};
  int64_t player_ticks = 0;
  const auto count = [&](const SimulatedMatch& match) {
    for (const v1::SeatResult& seat : match.result.seats()) {
      player_ticks += seat.has_death() ? seat.death().tick() + 1 : match.result.ticks();
    }
  };
  for ([[maybe_unused]] auto iteration : state) {
    DF_CHECK(Simulate(simulation, count).ok());
    ++simulation.seed;
  }
  state.SetItemsProcessed(player_ticks);
}
BENCHMARK(SimWanderers);

// 30 players alive for 1,000 ticks, whose chains arrive in a new order each tick.
std::string FullReplay() {
  Random random(SeedFromNumber(1));
  v1::ReplayHeader header;
  *header.mutable_settings() = Harmless();
  header.set_seed(AsString(random.NextBytes32()));
  for (uint32_t seat = 0; seat < kSeats; ++seat) header.add_seats()->set_name("player");
  Recording recording = Recording::Start(header).value();
  for (TickInput tick; !recording.match().over(); recording.Play(tick)) {
    Answer(recording.match(), random, tick.moves);
    random.Shuffle(tick.moves);
  }
  return recording.Finish();
}

// An item is a match.
void ReadAndVerifyReplay(benchmark::State& state) {
  const std::string file = FullReplay();
  for ([[maybe_unused]] auto iteration : state) {
    DF_CHECK(VerifyReplay(DecodeReplay(file).value()).ok());
  }
  state.SetItemsProcessed(state.iterations());
  state.counters["file_bytes"] = file.size();
}
BENCHMARK(ReadAndVerifyReplay);

}  // namespace
}  // namespace darkforest
