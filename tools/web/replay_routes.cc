#include "tools/web/replay_routes.h"

#include "common/base/hash.h"
#include "common/base/status.h"
#include "tools/web/messages.h"

namespace darkforest::web {

void AddReplayRoutes(std::vector<Route>& routes, const std::string& pattern, Lane lane,
                     const ReplayFinder& find) {
  const auto header = [find](const Call& call) -> Answer {
    DF_ASSIGN_OR_RETURN(const FoundReplay found, find(call));
    v1::ReplayHeader shown = found.replay->header();
    if (found.seats.size() == shown.seats_size()) *shown.mutable_seats() = found.seats;
    return JsonResponse(ToJson(shown));
  };
  const auto frames = [find](const Call& call) -> Answer {
    DF_ASSIGN_OR_RETURN(const uint32_t from, QueryNumber(call.request(), "from"));
    DF_ASSIGN_OR_RETURN(const uint32_t count, QueryNumber(call.request(), "count"));
    DF_ASSIGN_OR_RETURN(const FoundReplay found, find(call));
    return AsResponse(found.replay->Frames(from, count));
  };
  const auto retelling = [find](const Call& call) -> Answer {
    DF_ASSIGN_OR_RETURN(const uint32_t seat, QueryNumber(call.request(), "seat"));
    DF_ASSIGN_OR_RETURN(const uint32_t tick, QueryNumber(call.request(), "tick"));
    DF_ASSIGN_OR_RETURN(const FoundReplay found, find(call));
    return AsResponse(found.replay->Retell(seat, tick, found.seats));
  };
  routes.push_back({pattern + "/retelling", lane, retelling});
  routes.push_back({pattern + "/header", lane, header});
  routes.push_back({pattern + "/frames", lane, frames});
}

void AddUploadRoutes(std::vector<Route>& routes) {
  constexpr size_t kCacheBytes = 32 << 20;
  const auto cache = std::make_shared<ReplayCache>(kCacheBytes);
  AddReplayRoutes(routes, "POST /api/replay", Lane::kUploads,
                  [cache](const Call& call) -> absl::StatusOr<FoundReplay> {
                    const std::string& file = call.request().body;
                    FoundReplay found;
                    DF_ASSIGN_OR_RETURN(found.replay, cache->Get(AsString(Sha256({file})),
                                                                 [&file] { return file; }));
                    return found;
                  });
}

}  // namespace darkforest::web
