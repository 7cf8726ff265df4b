#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/events.pb.h"

namespace darkforest {

// The hash of drand's quicknet chain, which has a round every 3 s.
inline constexpr char kQuicknetChain[] =
    "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";

// Where a sequencer's values come from: one a round, on a fixed schedule. Any thread may call it.
class Beacon {
 public:
  // The system's entropy, on quicknet's schedule.
  static Beacon OfSystem();

  // The chain with this hash, at a drand relay. Refuses with `bad_relay` if what the relay says of
  // the chain, its schedule included, has another hash.
  static absl::StatusOr<Beacon> OfDrand(absl::string_view relay_url, absl::string_view hash);

  absl::Duration period() const { return absl::Seconds(int64_t{chain_.period_seconds()}); }

  // The latest round that is published by `now`.
  uint64_t RoundAt(absl::Time now) const;
  absl::Time TimeOf(uint64_t round) const;

  // Fails if the round is not out yet. A signature is taken on the relay's word.
  absl::StatusOr<v1::RandomSet> Draw(uint64_t round) const;

 private:
  Beacon(v1::DrandChain chain, std::string url) : chain_(std::move(chain)), url_(std::move(url)) {}

  v1::DrandChain chain_;
  // Where the relay has the chain. It is empty for the system's entropy.
  std::string url_;
};

}  // namespace darkforest
