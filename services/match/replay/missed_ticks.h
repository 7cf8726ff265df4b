#pragma once

#include <cstdint>
#include <vector>

#include "services/match/replay/replay.h"

namespace darkforest {

// For each seat, the ticks that it began alive and had no chain accepted in. `replay` must be of a
// whole match, with its result, and must verify.
std::vector<uint32_t> MissedTicks(const Replay& replay);

}  // namespace darkforest
