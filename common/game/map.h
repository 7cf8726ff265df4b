#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

inline constexpr char kGround = 'G';
inline constexpr char kTree = 'T';
inline constexpr char kWater = 'W';
inline constexpr char kVoid = '0';

// The terrain of a board: a rectangle whose edge is all void.
class Map {
 public:
  // Reads a row a line, and adds a ring of void unless the edge is one. A byte-order mark, CRLF,
  // lower case, spaces around a row and blank lines around the map don't matter. Refuses with
  // `wrong_encoding`, or with `invalid_map`, naming the line and column.
  static absl::StatusOr<Map> Parse(absl::string_view text);

  // The built-in map: 25×25 inside its ring.
  static const Map& Standard();

  int rows() const { return static_cast<int>(cells_.size()) / cols_; }
  int cols() const { return cols_; }
  char at(int row, int col) const { return cells_[row * cols_ + col]; }

  // The terrain's letters, row after row.
  const std::string& cells() const { return cells_; }

  int GroundCells() const;

  // The form that settings hold: upper case, with the ring, each row ended by "\n".
  std::string ToText() const;

 private:
  Map(int cols, std::string cells) : cols_(cols), cells_(std::move(cells)) {}

  bool EdgeIsVoid() const;
  Map InRingOfVoid() const;

  int cols_;
  std::string cells_;
};

}  // namespace darkforest
