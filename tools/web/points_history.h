#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "darkforest/v1/registry_service.pb.h"
#include "darkforest/v1/web.pb.h"

namespace darkforest::web {

// Who gained which points when, gathered match by match, so that a season's chart never needs its
// matches read twice.
class PointsHistory {
 public:
  static constexpr int kMostLines = 8;
  static constexpr int kMostTimes = 120;

  // Takes a match in any state and order. Adding a match twice counts it once.
  void Add(const v1::Match& match);

  // The number of the oldest match that has not been seen to be over.
  uint32_t oldest_missing() const { return oldest_missing_; }

  // The points over time, from `start` on, of the best players in `standings` who have any.
  v1::PointsChart Chart(const v1::ListStandingsResponse& standings, int64_t start) const;

 private:
  struct Gain {
    int64_t time = 0;
    uint32_t points = 0;
  };

  // By player's number.
  absl::flat_hash_map<uint32_t, std::vector<Gain>> gains_;
  uint32_t oldest_missing_ = 1;
  // The matches after `oldest_missing_` that have been counted.
  std::set<uint32_t> counted_;
  int64_t last_ended_ = 0;
};

}  // namespace darkforest::web
