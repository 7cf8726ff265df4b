#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/game/map.h"

namespace darkforest {

// Inside the ring of void.
struct MapSize {
  int rows = 0;
  int cols = 0;
};

// Reads rows and columns such as "25x40". Refuses with `invalid_size`.
absl::StatusOr<MapSize> ParseMapSize(absl::string_view text);

// A map with rivers, ponds and woods, on which all ground can be reached. About a fifth of it is
// not ground, as on the standard map. The same seed and size give the same map.
Map GenerateMap(uint64_t seed, MapSize size);

}  // namespace darkforest
