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

// A quick search expects no goal to be worth more than this many times the last.
constexpr float kOptimism = 2;

// The longer the map has had no news, the less a full search is likely to find.
bool IsFullSearchDue(TickNumber tick, TickNumber last_search, TickNumber last_news) {
  constexpr uint32_t kSoonest = 24;
  constexpr uint32_t kLatest = 128;
  if (last_news > last_search) return true;
  return tick - last_search >= std::clamp((last_search - last_news) / 2, kSoonest, kLatest);
}

// The cell behind a player is never shown, so it gets the benefit of the doubt.
bool IsSeenBlocked(const View& view, Direction way) {
  return way != Behind(view.facing) && !IsSafeStep(view, way);
}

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

Route Navigator::Find(const MapMemory& map, const View& view, Worth worth) {
  if (path_.size() > 1 && path_[path_.size() - 2] == map.here()) path_.pop_back();
  if (goal_worth_ == 0 || IsFullSearchDue(view.tick, full_search_tick_, map.news_tick())) {
    full_search_tick_ = view.tick;
    Search(map, view, worth, 1);
  } else if (!PathHolds(map, view, worth)) {
    Search(map, view, worth, std::min(kOptimism * goal_worth_, 1.0F));
  }
  return RouteAlongPath();
}

bool Navigator::PathHolds(const MapMemory& map, const View& view, Worth worth) const {
  const std::optional<Direction> way = RouteAlongPath().first;
  if (path_.back() != map.here() || (way && IsSeenBlocked(view, *way))) return false;
  return worth(path_.front()) >= goal_worth_;
}

// Dijkstra's search, which stops once a further cell would need over `most_worth` to be better.
void Navigator::Search(const MapMemory& map, const View& view, Worth worth, float most_worth) {
  for (std::vector<Position>& cells : queue_) cells.clear();
  queue_[0].push_back(map.here());
  visits_[map.here()].search = ++search_;
  Position goal = map.here();
  float best_rate = 0;
  for (int cost = 0, queued = 1, visited = 0; visited < std::min(queued, kMostCellsSearched);
       ++cost) {
    const float rate_per_worth = 1.0F / static_cast<float>(cost + kUnprovenCost);
    if (most_worth * rate_per_worth < best_rate) break;
    std::vector<Position>& cells = queue_[cost % queue_.size()];
    for (const Position cell : cells) {
      ++visited;
      if (const float rate = worth(cell) * rate_per_worth; rate > best_rate) {
        best_rate = rate;
        goal = cell;
      }
      if (map.at(cell).letter == kUnseen) continue;
      for (const Direction way : kDirections) {
        const Position next = cell.Towards(way);
        if (visits_.at(next).search == search_) continue;
        const MapMemory::Cell& memory = map.at(next);
        if (!IsWalkable(memory.letter) || memory.letter == kFoil) continue;
        // Players move, so only one who stands in the way of the first step is worth going round.
        if (cost == 0 && IsSeenBlocked(view, way)) continue;
        visits_[next] = {search_, way};
        queue_[(cost + CostOf(memory)) % queue_.size()].push_back(next);
        ++queued;
      }
    }
    cells.clear();
  }
  goal_worth_ = worth(goal);
  for (path_ = {goal}; path_.back() != map.here();) {
    path_.push_back(path_.back().Towards(Behind(visits_.at(path_.back()).way)));
  }
}

Route Navigator::RouteAlongPath() const {
  const auto way_of_step = [&](size_t step) -> std::optional<Direction> {
    if (step >= path_.size()) return std::nullopt;
    return visits_.at(path_[path_.size() - 1 - step]).way;
  };
  return {way_of_step(1), way_of_step(2)};
}

Stride StrideAlong(const Route& route, const MapMemory& map, const View& view, int sight) {
  if (!route.first || !IsSafeStep(view, *route.first)) {
    return {.look = BestLook(map, map.here(), view.tick, sight, route.first)};
  }
  const Position next = map.here().Towards(*route.first);
  return {route.first, BestLook(map, next, view.tick, sight, route.second)};
}

}  // namespace darkforest::bots
