#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace darkforest::fuzz {

// A parser of input that may be hostile.
struct Target {
  absl::string_view name;
  // May refuse anything, but must not crash. It checks that what it accepts is sound.
  absl::Status (*parse)(absl::string_view input);
  // Small inputs that it accepts. They are made by the product, so they keep up with its formats.
  std::vector<std::string> (*examples)();
};

std::vector<Target> AllTargets();

}  // namespace darkforest::fuzz
