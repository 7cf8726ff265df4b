#pragma once

#include <array>
#include <string>

#include "absl/strings/string_view.h"
#include "common/game/map.h"
#include "services/match/engine/geometry.h"

namespace darkforest {

// The letter on top of every cell: a player's, else an item's, else the terrain's.
//
// The letters are kept four times over, once for each direction, so that whatever lies ahead of a
// cell is one run of memory. A lane is then a copy and a shot a search, which is what makes the
// engine fast.
class Board {
 public:
  // How many bytes past its end a line may be read, so that it can be read a word at a time.
  static constexpr int kPadding = 8;

  explicit Board(const Map& map);

  int rows() const { return rows_; }
  int cols() const { return cols_; }

  char at(Position cell) const { return letters_[OffsetOf(cell, Direction::kRight)]; }

  void Set(Position cell, char letter) {
    const std::array<int, 4> offsets = {
        OffsetOf(cell, Direction::kUp), OffsetOf(cell, Direction::kRight),
        OffsetOf(cell, Direction::kDown), OffsetOf(cell, Direction::kLeft)};
    char* const letters = letters_.data();
    for (const int offset : offsets) letters[offset] = letter;
  }

  // The letters from `cell` itself to the board's edge.
  absl::string_view Line(Position cell, Direction way) const {
    return {letters_.data() + OffsetOf(cell, way),
            static_cast<size_t>(lengths_[IndexOf(way)].At(cell))};
  }

  // How far in memory a line is from the one beside it on the right, which is just as long.
  int LineSpacing(Direction way) const { return spacings_[IndexOf(way)]; }

 private:
  // A number that grows evenly with a cell's row and column.
  struct Linear {
    int At(Position cell) const { return origin + cell.row * per_row + cell.col * per_col; }

    int origin;
    int per_row;
    int per_col;
  };

  int OffsetOf(Position cell, Direction way) const { return offsets_[IndexOf(way)].At(cell); }

  int rows_;
  int cols_;
  // By direction: where a cell's line starts in `letters_`, and how long it is.
  std::array<Linear, 4> offsets_;
  std::array<Linear, 4> lengths_;
  std::array<int, 4> spacings_;
  std::string letters_;
};

}  // namespace darkforest
