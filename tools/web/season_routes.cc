#include "tools/web/season_routes.h"

#include <memory>
#include <string>
#include <utility>

#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/wording/ctftime.h"
#include "tools/web/as_viewer.h"
#include "tools/web/histories.h"
#include "tools/web/match_relay.h"
#include "tools/web/messages.h"
#include "tools/web/relays.h"
#include "tools/web/replay_routes.h"
#include "tools/web/season_relay.h"

namespace darkforest::web {
namespace {

constexpr size_t kReplayCacheBytes = 128 << 20;
constexpr absl::Duration kHistoryPatience = absl::Seconds(10);

template <typename Request>
absl::StatusOr<Request> PagedRequest(const Call& call) {
  DF_ASSIGN_OR_RETURN(const uint32_t page_size, QueryNumber(call.request(), "page_size"));
  Request request;
  request.set_page_size(page_size);
  request.set_page_token(QueryText(call.request(), "page_token"));
  return request;
}

absl::StatusOr<v1::Ranking> RankingOf(const Call& call) {
  DF_ASSIGN_OR_RETURN(const int ranking,
                      QueryChoice(call.request(), "ranking", *v1::Ranking_descriptor()));
  return static_cast<v1::Ranking>(ranking);
}

Answer ListSeasons(const RegistryClient& registry, const Call&) {
  return AsResponse(registry.AllSeasons());
}

Answer GetSeason(const RegistryClient& registry, const Call&) {
  return AsResponse(registry.GetSeason());
}

Answer ListStandings(const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(auto request, PagedRequest<v1::ListStandingsRequest>(call));
  DF_ASSIGN_OR_RETURN(const v1::Ranking ranking, RankingOf(call));
  request.set_ranking(ranking);
  request.set_search(QueryText(call.request(), "search"));
  return AsResponse(registry.ListStandings(request));
}

Answer GetCtftimeFeed(const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(const v1::Ranking ranking, RankingOf(call));
  v1::ListStandingsRequest request;
  request.set_ranking(ranking);
  DF_ASSIGN_OR_RETURN(const auto standings, registry.AllStandings(request, limits::kCtftimeLines));
  return JsonResponse(CtftimeFeed(standings));
}

Answer ListMatches(const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(auto request, PagedRequest<v1::ListMatchesRequest>(call));
  DF_ASSIGN_OR_RETURN(const int state,
                      QueryChoice(call.request(), "state", *v1::MatchState_descriptor()));
  request.set_state(static_cast<v1::MatchState>(state));
  request.set_player(QueryText(call.request(), "player"));
  return AsResponse(registry.ListMatches(request));
}

Answer GetMatch(const RegistryClient& registry, const Call& call) {
  return AsResponse(FindMatch(registry, call.match));
}

Answer GetReplayFile(const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(ReplayFile file, registry.WholeReplay(call.match));
  const std::string name = absl::StrCat("season-", call.season, "-match-", file.match, ".replay");
  return http::Response{.content_type = "application/octet-stream",
                        .body = std::move(file.bytes),
                        .headers = {{"Content-Disposition", "attachment; filename=" + name}}};
}

Answer GetHistory(Histories& histories, const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(const uint32_t player, QueryNumber(call.request(), "player"));
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse reply, registry.GetSeason());
  return AsResponse(histories.Of(reply.season().id(), player, kHistoryPatience));
}

Answer FollowSeason(Relays& relays, const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse reply, registry.GetSeason());
  relays.Join({.season = reply.season().id()}, call.exchange, "");
  return std::nullopt;
}

Answer FollowMatch(Relays& relays, const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse reply, registry.GetSeason());
  DF_ASSIGN_OR_RETURN(const v1::Match match, FindMatch(registry, call.match));
  if (match.state() != v1::MATCH_STATE_RUNNING) return EventResponse(EventText("ended", match));
  Topic topic = {reply.season().id(), call.match};
  const bool is_public = reply.season().settings().matches().live_board() == v1::LIVE_BOARD_PUBLIC;
  if (const v1::Role role = reply.caller_role();
      role == v1::ROLE_ADMIN || (role == v1::ROLE_SPECTATOR && !is_public)) {
    topic.role = role;
  }
  relays.Join(topic, call.exchange, topic.restricted() ? registry.options().token : "");
  return std::nullopt;
}

// The registry is asked every time, since it may have deleted the replay, or been restored and
// given its number to another match.
absl::StatusOr<FoundReplay> FindReplay(ReplayCache& cache, const RegistryClient& registry,
                                       const Call& call) {
  DF_ASSIGN_OR_RETURN(const v1::Match match, FindMatch(registry, call.match));
  if (!match.has_replay()) {
    return Refusal(absl::StatusCode::kNotFound, "no_replay", "match ", call.match,
                   " has no replay: it is still running, was voided, or has been pruned");
  }
  const auto fetch = [&]() -> absl::StatusOr<std::string> {
    DF_ASSIGN_OR_RETURN(ReplayFile file, registry.WholeReplay(call.match));
    return std::move(file.bytes);
  };
  FoundReplay found = {.seats = match.seats()};
  DF_ASSIGN_OR_RETURN(found.replay, cache.Get(match.seed_hash(), fetch));
  return found;
}

Relays::Feed FeedFrom(const RegistryClient& registry, const std::shared_ptr<Histories>& histories) {
  return
      [registry, histories](const Topic& topic, Broadcast& broadcast, const std::stop_token& stop) {
        ClientOptions options = registry.options();
        options.season = topic.season;
        options.stop = stop;
        const RegistryClient stranger = registry.With(std::move(options));
        topic.match == 0 ? RelaySeason(stranger, *histories, broadcast)
                         : RelayMatch(stranger, topic, broadcast);
      };
}

}  // namespace

void AddSeasonRoutes(std::vector<Route>& routes, const RegistryClient& registry, Metrics& metrics) {
  const auto as_viewer = [&registry](auto handler) {
    return AsViewer(registry, std::move(handler));
  };
  const auto with = [&as_viewer](const auto& state, auto handler) {
    return as_viewer([state, handler](const RegistryClient& viewer, const Call& call) {
      return handler(*state, viewer, call);
    });
  };
  const auto histories = std::make_shared<Histories>(registry);
  const auto relays = std::make_shared<Relays>(FeedFrom(registry, histories), metrics);
  const auto cache = std::make_shared<ReplayCache>(kReplayCacheBytes);
  const std::string season = "GET /api/seasons/{season}";
  const std::string match = season + "/matches/{match}";
  constexpr bool kShared = true;
  routes.insert(routes.end(),
                {{"GET /api/seasons", Lane::kReads, as_viewer(ListSeasons)},
                 {season, Lane::kReads, as_viewer(GetSeason)},
                 {season + "/live", Lane::kReads, with(relays, FollowSeason)},
                 {season + "/standings", Lane::kReads, as_viewer(ListStandings), kShared},
                 {season + "/history", Lane::kExports, with(histories, GetHistory)},
                 {season + "/ctftime", Lane::kExports, as_viewer(GetCtftimeFeed), kShared},
                 {season + "/matches", Lane::kReads, as_viewer(ListMatches)},
                 {match, Lane::kReads, as_viewer(GetMatch)},
                 {match + "/live", Lane::kReads, with(relays, FollowMatch)},
                 {match + "/replay", Lane::kExports, as_viewer(GetReplayFile)}});
  AddReplayRoutes(routes, match + "/replay", Lane::kReplays, with(cache, FindReplay));
}

}  // namespace darkforest::web
