#pragma once

#include <compare>
#include <optional>

#include "services/match/bots/growing_grid.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/view.h"

namespace darkforest::bots {

inline constexpr char kUnseen = '?';

// Calls `visit(cell, letter)` for each cell that `view` shows to a player who stands at `here`.
template <typename Visit>
void ForEachSeen(const View& view, Position here, Visit visit) {
  const auto walk_lane = [&](Position cell, absl::string_view lane) {
    for (const char letter : lane) {
      visit(cell, letter);
      cell = cell.Towards(view.facing);
    }
  };
  walk_lane(here.Towards(LeftOf(view.facing)), view.left);
  walk_lane(here, view.center);
  walk_lane(here.Towards(RightOf(view.facing)), view.right);
}

// A map drawn from views alone, by dead reckoning: call the first cell (0, 0), and count steps.
//
// The catch is that a walk fails silently when another player takes the cell first. So after each
// walk the view is laid over the map at both places, and the one that fits better wins.
class MapMemory {
 public:
  struct Cell {
    // What was last seen here. For a player, that is the ground under them.
    char letter = kUnseen;
    // Another player stood here then.
    bool taken = false;
    // Someone has stood here or an item has lain here, so it hides no mine.
    bool proven = false;
    // The collapse may take it next.
    bool doomed = false;
    TickNumber seen_tick;
  };

  // Works out where the player now is, and draws in what they see. A view that contradicts the map
  // shows that the count went wrong, and the map is begun again.
  void Observe(const View& view);

  Position here() const { return here_; }
  const Cell& at(Position cell) const { return cells_.at(cell); }
  // The last tick that gave cause to change plans: it showed a new item or a collapse, or the map
  // was begun again.
  TickNumber news_tick() const { return news_tick_; }

 private:
  // How badly a view fits the map.
  struct Misfit {
    // Cells whose terrain cannot have changed so.
    int impossible = 0;
    // Cells that can have, such as where an item has gone.
    int unlikely = 0;

    friend auto operator<=>(const Misfit&, const Misfit&) = default;
  };

  Position Locate(const View& view) const;
  Misfit MisfitAt(Position here, const View& view) const;
  void Draw(Position cell, char letter, TickNumber tick);

  GrowingGrid<Cell> cells_;
  Position here_;
  Direction facing_ = Direction::kRight;
  std::optional<TickNumber> tick_;
  TickNumber news_tick_;
};

}  // namespace darkforest::bots
