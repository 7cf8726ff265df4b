#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "common/core/bytes.h"
#include "darkforest/v1/events.pb.h"

namespace darkforest {

// The hash of drand's quicknet chain, which has a round every 3 s.
inline constexpr char kQuicknetChain[] =
    "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";

// Where a sequencer's values come from: one a round, on a fixed schedule.
class Beacon {
 public:
  // The system's entropy, on quicknet's schedule.
  static Beacon OfSystem();

  // A chain of a drand relay, which this asks for its schedule. Refuses a chain whose rounds are
  // too far apart for a check-in to wait for one, with `beacon_too_slow`.
  static absl::StatusOr<Beacon> OfDrand(absl::string_view relay_url, absl::string_view chain);

  // The latest round that is published by `now`.
  uint64_t RoundAt(absl::Time now) const;
  absl::Time TimeOf(uint64_t round) const;

  // Fails if the round is not out yet.
  absl::StatusOr<v1::RandomSet> Draw(uint64_t round) const;

 private:
  using ValueOfRound = std::function<absl::StatusOr<Bytes32>(uint64_t round)>;

  Beacon(std::string source, absl::Time genesis, absl::Duration period, ValueOfRound value_of);

  std::string source_;
  absl::Time genesis_;
  absl::Duration period_;
  ValueOfRound value_of_;
};

}  // namespace darkforest
