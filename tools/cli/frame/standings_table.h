#pragma once

#include <string>

#include "darkforest/v1/registry_service.pb.h"

namespace darkforest::cli {

// Standings for a terminal, with a last line that counts any that are left out.
std::string StandingsTable(const v1::ListStandingsResponse& standings);

}  // namespace darkforest::cli
