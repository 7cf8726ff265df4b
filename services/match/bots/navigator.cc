#include "services/match/bots/navigator.h"

#include <algorithm>

#include "common/game/map.h"
#include "services/match/bots/tactics.h"

namespace darkforest::bots {
namespace {

// Any ground that is not proven may hide a mine, so a proven path is worth a detour.
constexpr int kProvenCost = 2;
constexpr int kUnprovenCost = 3;
constexpr int kDoomedCost = 24;

// Keeps a tick's work small on a huge map.
constexpr int kMostCellsSearched = 2000;
constexpr int kMostCellsLookedAlong = 12;

int CostOf(const MapMemory::Cell& cell) {
  if (cell.doomed) return kDoomedCost;
  return cell.proven ? kProvenCost : kUnprovenCost;
}

// How much a look along one lane would tell.
uint32_t NewsAlong(const MapMemory& map, Position cell, Direction way, TickNumber tick, int sight) {
  constexpr uint32_t kUnseenNews = 100;
  uint32_t news = 0;
  for (int i = 0; i <= std::min(sight, kMostCellsLookedAlong); ++i, cell = cell.Towards(way)) {
    const MapMemory::Cell& memory = map.at(cell);
    if (memory.letter == kTree || memory.letter == kVoid) break;
    if (memory.letter == kWater) continue;
    news +=
        memory.letter == kUnseen ? kUnseenNews : std::min(tick - memory.seen_tick, kUnseenNews / 2);
  }
  return news;
}

// A player cannot see the cell behind them, so they must not face away from `next_step`.
Direction BestLook(const MapMemory& map, Position cell, TickNumber tick, int sight,
                   std::optional<Direction> next_step) {
  Direction best = Direction::kUp;
  int64_t most_news = -1;
  for (const Direction way : kDirections) {
    if (next_step == Behind(way)) continue;
    const int64_t news = NewsAlong(map, cell.Towards(LeftOf(way)), way, tick, sight) +
                         NewsAlong(map, cell, way, tick, sight) +
                         NewsAlong(map, cell.Towards(RightOf(way)), way, tick, sight);
    if (news > most_news) {
      most_news = news;
      best = way;
    }
  }
  return best;
}

}  // namespace

// Dijkstra's search, which stops once nothing further away could be better.
Route Navigator::Find(const MapMemory& map, const View& view,
                      absl::FunctionRef<float(Position)> worth) {
  for (std::vector<Node>& nodes : queue_) nodes.clear();
  queue_[0].push_back({map.here()});
  reached_[map.here()] = ++search_;
  Route best;
  float best_rate = 0;
  for (int cost = 0, queued = 1, visited = 0; visited < std::min(queued, kMostCellsSearched);
       ++cost) {
    const float rate_per_worth = 1.0F / static_cast<float>(cost + kUnprovenCost);
    if (rate_per_worth <= best_rate) break;
    std::vector<Node>& nodes = queue_[cost % queue_.size()];
    for (const auto& [cell, route] : nodes) {
      ++visited;
      if (const float rate = worth(cell) * rate_per_worth; rate > best_rate) {
        best_rate = rate;
        best = route;
      }
      if (map.at(cell).letter == kUnseen) continue;
      for (const Direction way : kDirections) {
        const Position next = cell.Towards(way);
        const MapMemory::Cell& memory = map.at(next);
        if (!IsWalkable(memory.letter) || memory.letter == kFoil) continue;
        if (reached_.at(next) == search_) continue;
        // The map holds no players, but one who stands in the way now is worth going round.
        if (!route.first && way != Behind(view.facing) && !IsSafeStep(view, way)) continue;
        reached_[next] = search_;
        const Route longer =
            route.first ? Route{route.first, route.second.value_or(way)} : Route{way};
        queue_[(cost + CostOf(memory)) % queue_.size()].push_back({next, longer});
        ++queued;
      }
    }
    nodes.clear();
  }
  return best;
}

Stride StrideAlong(const Route& route, const MapMemory& map, const View& view, int sight) {
  if (!route.first || !IsSafeStep(view, *route.first)) {
    return {.look = BestLook(map, map.here(), view.tick, sight, route.first)};
  }
  const Position next = map.here().Towards(*route.first);
  return {route.first, BestLook(map, next, view.tick, sight, route.second)};
}

}  // namespace darkforest::bots
