#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tools/web/open_replay.h"
#include "tools/web/router.h"

namespace darkforest::web {

struct FoundReplay {
  std::shared_ptr<OpenReplay> replay;
  // Its seats under their present names; empty if only the file's are known.
  google::protobuf::RepeatedPtrField<v1::Seat> seats;
};
using ReplayFinder = std::function<absl::StatusOr<FoundReplay>(const Call&)>;

// Adds "/header", "/frames?from=TICK&count=N" and "/retelling?seat=N&tick=TICK" below `pattern`,
// for the replay that `find` gives.
void AddReplayRoutes(std::vector<Route>& routes, const std::string& pattern, Lane lane,
                     const ReplayFinder& find);

// Adds those for a replay that is the body of each request, so that no server has to remember it.
void AddUploadRoutes(std::vector<Route>& routes);

}  // namespace darkforest::web
