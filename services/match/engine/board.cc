#include "services/match/engine/board.h"

namespace darkforest {

Board::Board(const Map& map)
    : rows_(map.rows()),
      cols_(map.cols()),
      cells_(rows_ * cols_),
      letters_(4 * cells_ + kPadding, kVoid) {
  const std::array<Linear, 4> lengths = {Linear{1, 1, 0}, Linear{cols_, 0, -1},
                                         Linear{rows_, -1, 0}, Linear{1, 0, 1}};
  for (const Direction way : kDirections) {
    const int origin = OffsetsOf({0, 0})[IndexOf(way)];
    const auto change = [&](Direction step) {
      return static_cast<int16_t>(OffsetsOf(Position().Towards(step))[IndexOf(way)] - origin);
    };
    lines_[IndexOf(way)] = {{origin, change(Direction::kDown), change(Direction::kRight)},
                            lengths[IndexOf(way)],
                            change(RightOf(way))};
  }
  for (int row = 0; row < rows_; ++row) {
    for (int col = 0; col < cols_; ++col) Set({row, col}, map.at(row, col));
  }
}

}  // namespace darkforest
