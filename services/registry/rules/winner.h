#pragma once

#include "services/registry/rules/season.h"

namespace darkforest::registry {

// Who wins if the results stand as they are; kNobody if no one does. It is never a banned player.
PlayerNumber WinnerOf(const Season& season);

}  // namespace darkforest::registry
