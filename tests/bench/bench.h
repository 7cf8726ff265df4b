#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "darkforest/v1/admin_service.pb.h"

// What the benchmarks share. docs/performance.md gives the method of each row.
namespace darkforest::bench {

struct Row {
  std::string name;
  std::vector<std::pair<std::string, double>> figures;
};

using Rows = std::vector<Row>;

struct Options {
  // Smaller and shorter, and without the rows that cannot be.
  bool quick = false;
  // Where the programs under test are.
  std::filesystem::path programs;
  // An empty folder for databases and logs.
  std::filesystem::path scratch;

  int samples() const { return quick ? 3 : 5; }
  absl::Duration sample_time() const { return absl::Seconds(quick ? 0.3 : 1); }
};

// In this process.
Rows MeasureEngine(const Options& options);
Rows MeasureSim(const Options& options);
Rows MeasureHouseBots(const Options& options);
Rows MeasureReplay(const Options& options);
Rows MeasureRatings(const Options& options);

// Of programs on pipes.
Rows MeasurePipes(const Options& options);

// Of the Python extension.
Rows MeasureTraining(const Options& options);

// Of the match service.
Rows MeasurePractice(const Options& options);
Rows MeasureLive(const Options& options);
Rows MeasureCrowd(const Options& options);
Rows MeasureLockstep(const Options& options);
Rows MeasureIdle(const Options& options);

// Of a runner, with both services.
Rows MeasureSubmitted(const Options& options);

// Of the registry.
Rows MeasureSeason(const Options& options);
Rows MeasureManySeasons(const Options& options);
Rows MeasurePostgres(const Options& options);
Rows MeasureAudit(const Options& options);

// Nothing in a benchmark is expected to fail: these print the status and abort.
void Must(const absl::Status& status);

template <typename Value>
Value Must(absl::StatusOr<Value> result) {
  Must(result.status());
  return *std::move(result);
}

// User and system, of all threads. Process 0 is this one.
double CpuSeconds(int process = 0);

double SecondsSince(absl::Time start);

inline double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// How many items this process gets through in a CPU-second. `work` returns how many it did.
double PerCpuSecond(const Options& options, absl::FunctionRef<uint64_t()> work);

// The default rules, except that nobody dies, so that every tick has all its players.
v1::MatchSettings Harmless();

// A season that starts now and is open to anyone, and in which no roll puts a player out.
v1::CreateSeasonRequest OpenSeason();

}  // namespace darkforest::bench
