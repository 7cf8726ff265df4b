#pragma once

#include <string>

#include "darkforest/v1/settings.pb.h"

namespace darkforest {

// A line for each key that differs, such as "matches.ticks = 200, was 300".
std::string ListChanges(const v1::SeasonSettings& before, const v1::SeasonSettings& after);

}  // namespace darkforest
