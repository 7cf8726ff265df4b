#pragma once

#include <cstdint>
#include <string>

#include "darkforest/v1/game.pb.h"

namespace darkforest::play {

// A view as lines of text: its three lanes where they lie around the player, with up at the top,
// and beside them the player's state and a legend. It shows nothing that is not in the view.
std::string DrawView(const v1::View& view, uint32_t ticks, bool in_colour);

}  // namespace darkforest::play
