#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "services/match/bots/growing_grid.h"
#include "services/match/bots/map_memory.h"
#include "services/match/engine/view.h"

namespace darkforest::bots {

// The start of the way to a goal.
struct Route {
  // None if the goal is here.
  std::optional<Direction> first;
  // None if the goal is at most one step away.
  std::optional<Direction> second;
};

// Finds paths on a remembered map. Searching is most of a bot's work, so it saves in two ways:
//  1. It keeps to a path for as long as the way is clear and the goal keeps its worth.
//  2. It then expects the next goal to be much like the last, which ends the search early.
// Either could miss a better goal, so it searches in full when the map has news, and now and then.
class Navigator {
 public:
  // What it is worth to reach a cell, from 0 to 1. Unseen cells at the map's rim may have worth.
  using Worth = absl::FunctionRef<float(Position)>;

  // The route to the cell with the most worth for its distance. Without any worth in reach, the
  // goal is here.
  Route Find(const MapMemory& map, const View& view, Worth worth);

  // What the last route's goal was worth when it was chosen.
  float goal_worth() const { return goal_worth_; }

 private:
  // How a search came to a cell.
  struct Visit {
    // The number of the last search that did, which spares clearing the grid.
    uint32_t search = 0;
    Direction way = Direction::kUp;
  };

  bool PathHolds(const MapMemory& map, const View& view, Worth worth) const;
  void Search(const MapMemory& map, const View& view, Worth worth, float most_worth);
  Route RouteAlongPath() const;

  // From the goal back to where the player stands.
  std::vector<Position> path_;
  float goal_worth_ = 0;
  TickNumber full_search_tick_;

  GrowingGrid<Visit> visits_;
  uint32_t search_ = 0;
  // The cells to visit, by cost modulo the size, which is more than any one step costs.
  std::array<std::vector<Position>, 32> queue_;
};

// One tick's progress along a route.
struct Stride {
  // None at the goal, or when the way lies behind and must be looked at first.
  std::optional<Direction> walk;
  // The way to face afterwards, to see the most that is unseen or long out of sight.
  Direction look = Direction::kUp;
};

Stride StrideAlong(const Route& route, const MapMemory& map, const View& view, int sight);

}  // namespace darkforest::bots
