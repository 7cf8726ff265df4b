#pragma once

#include <vector>

#include "common/game/map.h"
#include "services/match/engine/geometry.h"

namespace darkforest {

// Ground in which every cell can be walked to from every other. Its first cell is its first by row
// and then column.
using Region = std::vector<Position>;

// The largest first, and then the others in order of their first cells.
std::vector<Region> RegionsOf(const Map& map);

}  // namespace darkforest
