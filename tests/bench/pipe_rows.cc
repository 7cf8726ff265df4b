// Trivial piped bots under `sim`, by the clock, with the time that they take to start.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "absl/time/clock.h"
#include "common/base/check.h"
#include "common/system/files.h"
#include "tests/bench/bench.h"
#include "tools/pipes/bot_folder.h"
#include "tools/pipes/bot_process.h"
#include "tools/sim/cores.h"
#include "tools/sim/simulation.h"

namespace darkforest::bench {
namespace {

constexpr char kPythonBot[] = R"(import darkforest
darkforest.run(lambda view: "tr")
)";

constexpr char kCBot[] = R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  static char line[1 << 16];
  while (fgets(line, sizeof line, stdin)) {
    if (strncmp(line, "view ", 5) != 0) continue;
    printf("%d tr\n", atoi(line + 5));
    fflush(stdout);
  }
}
)";

// Nobody moves, so every bot plays every tick.
double BotTicksPerSecond(const Simulation& simulation) {
  uint64_t bot_ticks = 0;
  const absl::Time began = absl::Now();
  Must(Simulate(simulation, [&](const SimulatedMatch& match) {
    bot_ticks += uint64_t{match.result.ticks()} * match.result.seats_size();
  }));
  return bot_ticks / SecondsSince(began);
}

// A line to a process that only echoes it, and back, on one core.
double BareRoundTripMicros(int trips) {
  double micros = 0;
  std::thread([&] {
    Cores::StayOn(Cores().Claim());
    std::array<int, 2> there;
    std::array<int, 2> back;
    std::array<char, 64> line{};
    DF_CHECK(pipe(there.data()) == 0 && pipe(back.data()) == 0);
    const pid_t echo = fork();
    DF_CHECK(echo >= 0);
    if (echo == 0) {
      close(there[1]);
      while (read(there[0], line.data(), line.size()) > 0 && write(back[1], line.data(), 8) > 0) {
      }
      _exit(0);
    }
    const absl::Time began = absl::Now();
    for (int trip = 0; trip < trips; ++trip) {
      DF_CHECK(write(there[1], line.data(), line.size()) > 0 && read(back[0], line.data(), 8) > 0);
    }
    micros = 1e6 * SecondsSince(began) / trips;
    for (const int end : {there[0], there[1], back[0], back[1]}) close(end);
    waitpid(echo, nullptr, 0);
  }).join();
  return micros;
}

}  // namespace

Rows MeasurePipes(const Options& options) {
  Must(WriteFile(options.scratch / "bot.py", kPythonBot));
  Must(WriteFile(options.scratch / "bot.c", kCBot));
  Must(BuildBot({.path = options.scratch, .build = "cc -O2 -o bot bot.c"}));
  const std::string python = "pipe:PYTHONPATH=clients/python/src /usr/bin/python3 " +
                             ShellWord((options.scratch / "bot.py").string());
  const std::string c = "pipe:" + ShellWord((options.scratch / "bot").string());

  const uint32_t matches = options.quick ? 20 : 100;
  std::vector<double> python_rates;
  std::vector<double> c_micros;
  std::vector<double> floor_micros;
  for (int sample = 0; sample < options.samples(); ++sample) {
    python_rates.push_back(
        BotTicksPerSecond({.lineup = {4, python}, .matches = matches, .threads = 2}));
    c_micros.push_back(1e6 / BotTicksPerSecond({.lineup = {c}, .matches = matches, .threads = 1}));
    floor_micros.push_back(BareRoundTripMicros(1000 * matches));
  }
  return {{"pipe-python", {{"bot_ticks_per_second", Median(python_rates)}}},
          {"pipe-c",
           {{"us", Median(c_micros)},
            {"floor_us", Median(floor_micros)},
            {"ratio", Median(c_micros) / Median(floor_micros)}}}};
}

}  // namespace darkforest::bench
