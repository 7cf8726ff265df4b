// The engine, the simulator and replays, in this process.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "common/base/random.h"
#include "services/match/bots/tactics.h"
#include "services/match/engine/match.h"
#include "services/match/engine/match_setup.h"
#include "services/match/replay/playback.h"
#include "services/match/replay/recording.h"
#include "tests/bench/bench.h"
#include "tests/support/replay_file.h"
#include "tools/maps/generator.h"
#include "tools/sim/simulation.h"

namespace darkforest::bench {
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
  for (const SeatNumber seat : match.all_seats()) {
    if (match.alive(seat)) moves.push_back({seat, CheapPolicy(match.ViewOf(seat), random)});
  }
}

double PlayerTickRate(const Options& options, const v1::MatchSettings& settings, uint32_t seats) {
  const MatchSetup setup = Must(MatchSetup::Compile(settings, seats));
  Random random(SeedFromNumber(1));
  std::vector<Move> moves;
  return PerCpuSecond(options, [&] {
    uint64_t player_ticks = 0;
    for (Match match(setup, random.NextBytes32()); !match.over(); match.Step({}, moves)) {
      Answer(match, random, moves);
      player_ticks += moves.size();
    }
    return player_ticks;
  });
}

// 250×250 cells strewn with sophons, and with flags that swell the bags.
v1::MatchSettings Huge() {
  v1::MatchSettings settings = Harmless();
  settings.set_map(GenerateMap(1, {250, 250}).ToText());
  settings.mutable_items()->mutable_sophon()->set_count(5000);
  settings.mutable_items()->mutable_flag()->set_count(5000);
  return settings;
}

// Returns the player-ticks played.
uint64_t SimulateWanderers(uint32_t matches, uint32_t threads) {
  uint64_t player_ticks = 0;
  const auto count = [&](const SimulatedMatch& match) {
    for (const v1::SeatResult& seat : match.result.seats()) {
      player_ticks += seat.has_death() ? seat.death().tick() + 1 : match.result.ticks();
    }
  };
  Must(Simulate({.lineup = {kSeats, "wanderer"}, .matches = matches, .threads = threads}, count));
  return player_ticks;
}

// The CPU time of a match in which every seat is that house bot.
double MillisecondsPerMatch(const Options& options, const std::string& bot, uint32_t seats,
                            const v1::MatchSettings& settings, uint32_t matches) {
  const Simulation simulation = {
      .settings = settings, .lineup = {seats, bot}, .matches = matches, .threads = 1};
  return 1000 / PerCpuSecond(options, [&] {
           Must(Simulate(simulation, [](const SimulatedMatch&) {}));
           return matches;
         });
}

// 30 players alive for 1,000 ticks, whose chains arrive in a new order each tick.
std::string FullReplay() {
  Random random(SeedFromNumber(1));
  v1::ReplayHeader header;
  *header.mutable_settings() = Harmless();
  header.set_seed(AsString(random.NextBytes32()));
  for (uint32_t seat = 0; seat < kSeats; ++seat) header.add_seats()->set_name("player");
  Recording recording = Must(Recording::Start(header));
  for (TickInput tick; !recording.match().over(); recording.Play(tick)) {
    Answer(recording.match(), random, tick.moves);
    random.Shuffle(tick.moves);
  }
  return ReplayFileOf(recording);
}

}  // namespace

Rows MeasureEngine(const Options& options) {
  return {{"engine",
           {{"per_cpu_second", PlayerTickRate(options, Harmless(), kSeats)},
            {"with_deaths", PlayerTickRate(options, {}, kSeats)}}},
          {"engine-huge", {{"per_cpu_second", PlayerTickRate(options, Huge(), 200)}}}};
}

Rows MeasureSim(const Options& options) {
  const auto seconds_on = [&](uint32_t threads) {
    const absl::Time began = absl::Now();
    SimulateWanderers(options.quick ? 100 : 500, threads);
    return SecondsSince(began);
  };
  std::vector<double> gains(options.samples());
  for (double& gain : gains) gain = seconds_on(1) / seconds_on(2);
  return {{"sim",
           {{"per_cpu_second", PerCpuSecond(options, [] { return SimulateWanderers(50, 1); })},
            {"two_core_gain", Median(gains)}}}};
}

Rows MeasureHouseBots(const Options& options) {
  v1::MatchSettings large;
  large.set_map(GenerateMap(1, {250, 250}).ToText());
  Rows rows;
  for (const char* bot : {"gatherer", "hunter"}) {
    rows.push_back({bot,
                    {{"ms_per_match", MillisecondsPerMatch(options, bot, kSeats, {}, 5)},
                     {"ms_per_large_match", MillisecondsPerMatch(options, bot, 200, large, 1)}}});
  }
  return rows;
}

Rows MeasureReplay(const Options& options) {
  const std::string file = FullReplay();
  const double verified = PerCpuSecond(options, [&] {
    Must(VerifyReplay(Must(DecodeReplay(file))));
    return 1;
  });
  return {{"replay", {{"bytes", file.size()}, {"verified_per_cpu_second", verified}}}};
}

}  // namespace darkforest::bench
