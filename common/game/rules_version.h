#pragma once

#include <cstdint>

namespace darkforest {

// A season keeps for good the version of the rules that it was created under, and is loaded,
// played and audited by that version's settings, defaults, ranges and decisions. So a released
// version never changes: raise this number, and make the change depend on it.
//
//   1  the first
//   2  a sequencer needs 10 s of grace, and its silence is an outage once it takes half of grace;
//      a drand value carries its signature and chain
inline constexpr uint32_t kRulesVersion = 2;

}  // namespace darkforest
