#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "darkforest/v1/practice.pb.h"
#include "tools/play/keyboard_player.h"

namespace darkforest::play {

// Plays one practice match in this process, with `player` in its only own seat, and says how it
// ended; empty if they left first. Each tick waits for them.
absl::StatusOr<std::string> PlayPractice(const v1::PracticeSetup& setup, KeyboardPlayer& player);

}  // namespace darkforest::play
