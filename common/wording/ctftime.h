#pragma once

#include <string>

#include "darkforest/v1/registry_service.pb.h"

namespace darkforest {

// Standings as the JSON scoreboard feed that CTFtime imports. A score is ScoreOf its player.
std::string CtftimeFeed(const v1::ListStandingsResponse& standings);

}  // namespace darkforest
