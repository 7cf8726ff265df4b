#pragma once

#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "clients/cpp/registry_client.h"
#include "tools/organiser/beacon.h"

namespace darkforest {

struct SequencerObserver {
  std::function<void(const v1::RandomSet& random, uint32_t released)> on_value;
  std::function<void(uint64_t round, const absl::Status& cause)> on_miss;
};

// Gives the registry each round of `beacon` as it comes out, until the season ends or the client is
// stopped. It outlasts an absent relay or registry, and fails on any other refusal. Refuses a
// beacon whose rounds are too far apart for a check-in to wait for one, with `beacon_too_slow`.
absl::Status RunSequencer(const Beacon& beacon, const RegistryClient& registry,
                          const SequencerObserver& observer);

}  // namespace darkforest
