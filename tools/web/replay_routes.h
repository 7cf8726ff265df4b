#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tools/web/open_replay.h"
#include "tools/web/router.h"

namespace darkforest::web {

using ReplayFinder = std::function<absl::StatusOr<std::shared_ptr<OpenReplay>>(const Call&)>;

// Adds "/header" and "/frames?from=TICK&count=N" below `pattern`, for the replay that `find` gives.
void AddReplayRoutes(std::vector<Route>& routes, const std::string& pattern, Lane lane,
                     const ReplayFinder& find);

// Adds those for a replay that is the body of each request, so that no server has to remember it.
void AddUploadRoutes(std::vector<Route>& routes);

}  // namespace darkforest::web
