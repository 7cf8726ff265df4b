#include "services/match/engine/board.h"

namespace darkforest {

Board::Board(const Map& map) : rows_(map.rows()), cols_(map.cols()) {
  const int cells = rows_ * cols_;
  // Up, right, down, left. Each copy runs the way that it is looked along.
  offsets_ = {Linear{rows_ - 1, -1, rows_}, Linear{cells, cols_, 1}, Linear{2 * cells, 1, rows_},
              Linear{3 * cells + cols_ - 1, cols_, -1}};
  lengths_ = {Linear{1, 1, 0}, Linear{cols_, 0, -1}, Linear{rows_, -1, 0}, Linear{1, 0, 1}};
  spacings_ = {rows_, cols_, -rows_, -cols_};
  letters_.assign(4 * cells + kPadding, kVoid);
  for (int row = 0; row < rows_; ++row) {
    for (int col = 0; col < cols_; ++col) Set({row, col}, map.at(row, col));
  }
}

}  // namespace darkforest
