#pragma once

#include <cstdint>
#include <type_traits>

#include "absl/strings/string_view.h"

namespace darkforest::registry {

// A quick hash of numbers and strings. Unlike absl::Hash it is the same in every process, so one
// replica can check what another has issued. It notices accidents, and is no proof against forgery.
template <typename... Parts>
uint64_t Fingerprint(const Parts&... parts) {
  uint64_t hash = 0;
  // One step of SplitMix64.
  const auto mix = [&hash](uint64_t word) {
    hash = (hash ^ word) + 0x9e3779b97f4a7c15;
    hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
    hash ^= hash >> 31;
  };
  const auto add = [&mix]<typename Part>(const Part& part) {
    if constexpr (std::is_convertible_v<Part, absl::string_view>) {
      for (const char byte : part) mix(static_cast<unsigned char>(byte));
    } else {
      mix(static_cast<uint64_t>(part));
    }
  };
  (add(parts), ...);
  return hash;
}

}  // namespace darkforest::registry
