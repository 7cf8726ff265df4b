#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "darkforest/v1/load.pb.h"

namespace darkforest::load {

// The counts of a v1::LoadReport, as they grow.
struct Tally {
  void CountRetry(const absl::Status& status);
  void Fail(const absl::Status& status);

  // Counts a failed call as a retry or as an error, and says whether to make it again.
  bool ShouldRetry(const absl::Status& status);

  v1::LoadReport Report() const;

  absl::Time began = absl::Now();
  uint32_t registered = 0;
  uint32_t check_ins = 0;
  uint32_t playing = 0;
  uint32_t seats_taken = 0;
  uint32_t reconnections = 0;
  uint64_t views = 0;
  uint64_t chains_accepted = 0;
  uint64_t chains_late = 0;
  uint64_t views_missed = 0;
  uint32_t survivals = 0;
  uint32_t deaths = 0;
  std::map<std::string, uint32_t> retries;
  std::map<std::string, uint32_t> failures;
  std::string first_failure;
};

}  // namespace darkforest::load
