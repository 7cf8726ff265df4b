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

// Finds paths on a remembered map. It searches afresh each tick, so no plan ever goes stale.
class Navigator {
 public:
  // The route to the cell with the most worth for its distance. `worth` is from 0 to 1, and may be
  // given to unseen cells at the rim of the map. Without any worth in reach, the goal is here.
  Route Find(const MapMemory& map, const View& view, absl::FunctionRef<float(Position)> worth);

 private:
  struct Node {
    Position cell;
    Route route;
  };

  // The number of the last search that reached each cell, which spares clearing it.
  GrowingGrid<uint32_t> reached_;
  uint32_t search_ = 0;
  // The cells to visit, by cost modulo the size, which is more than any one step costs.
  std::array<std::vector<Node>, 32> queue_;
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
