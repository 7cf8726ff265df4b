#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "common/game/map.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/prefetch.h"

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

  char at(Position cell) const { return letters_[cell.row * cols_ + cell.col]; }

  void Set(Position cell, char letter) {
    char* const letters = letters_.data();
    const auto [up, right, down, left] = OffsetsOf(cell);
    letters[up] = letters[right] = letters[down] = letters[left] = letter;
  }

  // On a board of the usual size, these hold the start of every lane that is seen from the cell.
  void PrefetchAround(Position cell) const {
    const auto both_sides = [&](int offset, int spacing) {
      Prefetch(letters_.data() + offset - spacing);
      Prefetch(letters_.data() + offset + spacing + kPadding);
    };
    const auto [up, right, down, left] = OffsetsOf(cell);
    both_sides(up, rows_);
    both_sides(right, cols_);
    both_sides(down, rows_);
    both_sides(left, cols_);
  }

  // The letters from `cell` itself to the board's edge.
  absl::string_view Line(Position cell, Direction way) const {
    const Lines& lines = lines_[IndexOf(way)];
    return {letters_.data() + lines.offset.At(cell), static_cast<uint32_t>(lines.length.At(cell))};
  }

  // How far in memory a line is from the one beside it on the right, which is just as long.
  int LineSpacing(Direction way) const { return lines_[IndexOf(way)].spacing; }

 private:
  // A number that grows evenly with a cell's row and column.
  struct Linear {
    int At(Position cell) const { return origin + cell.row * per_row + cell.col * per_col; }

    int origin;
    int16_t per_row;
    int16_t per_col;
  };

  // Those of one direction.
  struct Lines {
    Linear offset;
    Linear length;
    int spacing;
  };

  // By direction, where a cell's line starts in `letters_`. The rows come first, then the columns,
  // and then both again backwards.
  std::array<int, 4> OffsetsOf(Position cell) const {
    const int right = cell.row * cols_ + cell.col;
    const int down = cells_ + cell.col * rows_ + cell.row;
    const int last = 4 * cells_ - 1;
    return {last - down, right, down, last - right};
  }

  int rows_;
  int cols_;
  int cells_;
  std::string letters_;
  std::array<Lines, 4> lines_;
};

}  // namespace darkforest
