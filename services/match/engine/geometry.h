#pragma once

#include <array>
#include <cstdint>

namespace darkforest {

// An absolute direction, clockwise from the top.
enum class Direction : uint8_t { kUp, kRight, kDown, kLeft };

inline constexpr std::array<Direction, 4> kDirections = {Direction::kUp, Direction::kRight,
                                                         Direction::kDown, Direction::kLeft};

constexpr int IndexOf(Direction direction) { return static_cast<int>(direction); }
constexpr Direction RightOf(Direction way) {
  return static_cast<Direction>((IndexOf(way) + 1) & 3);
}
constexpr Direction Behind(Direction way) { return static_cast<Direction>((IndexOf(way) + 2) & 3); }
constexpr Direction LeftOf(Direction way) { return static_cast<Direction>((IndexOf(way) + 3) & 3); }

// A cell. Row 0 is the top and column 0 the left.
struct Position {
  int row = 0;
  int col = 0;

  // The cell that lies `distance` cells away in that direction.
  constexpr Position Towards(Direction way, int distance = 1) const {
    return {row + kRowSteps[IndexOf(way)] * distance, col + kColSteps[IndexOf(way)] * distance};
  }

  friend constexpr bool operator==(Position, Position) = default;
  // By row, then by column.
  friend constexpr bool operator<(Position a, Position b) {
    return a.row != b.row ? a.row < b.row : a.col < b.col;
  }

 private:
  static constexpr std::array<int, 4> kRowSteps = {-1, 0, 1, 0};
  static constexpr std::array<int, 4> kColSteps = {0, 1, 0, -1};
};

}  // namespace darkforest
