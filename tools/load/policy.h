#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "common/base/random.h"

namespace darkforest::load {

// Appends a chain that costs nothing to choose: it walks if `center` shows ground or a flag ahead,
// punches in a quarter of its ticks, and turns at random.
inline void AppendCheapChain(absl::string_view center, Random& random, std::string& text) {
  const uint32_t bits = random.NextWord();
  if (center.size() > 1 && (center[1] == 'G' || center[1] == 'F')) text += "w;";
  if ((bits & 12) == 0) text += "s-1;";
  text += {'t', "urdl"[bits & 3]};
}

}  // namespace darkforest::load
