#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "services/match/engine/geometry.h"

namespace darkforest::bots {

// A value for every position, negative ones included, for a bot that knows neither where it is nor
// how large the board is. It takes room only around the cells that have been written.
template <typename Value>
class GrowingGrid {
 public:
  // A cell that was never written holds Value().
  const Value& at(Position cell) const { return Holds(cell) ? values_[IndexAt(cell)] : blank_; }

  // The reference lasts until the next call.
  Value& operator[](Position cell) {
    if (!Holds(cell)) GrowAround(cell);
    return values_[IndexAt(cell)];
  }

 private:
  static constexpr int kMargin = 16;

  bool Holds(Position cell) const {
    return static_cast<unsigned>(cell.row - first_.row) < static_cast<unsigned>(rows_) &&
           static_cast<unsigned>(cell.col - first_.col) < static_cast<unsigned>(cols_);
  }

  int IndexAt(Position cell) const {
    return (cell.row - first_.row) * cols_ + (cell.col - first_.col);
  }

  void GrowAround(Position cell) {
    const GrowingGrid old = std::move(*this);
    first_ = {std::min(old.first_.row, cell.row - kMargin),
              std::min(old.first_.col, cell.col - kMargin)};
    rows_ = std::max(old.first_.row + old.rows_, cell.row + kMargin) - first_.row;
    cols_ = std::max(old.first_.col + old.cols_, cell.col + kMargin) - first_.col;
    values_ = std::vector<Value>(rows_ * cols_);
    for (int row = 0; row < old.rows_; ++row) {
      std::copy_n(&old.values_[row * old.cols_], old.cols_,
                  &values_[IndexAt(old.first_.Towards(Direction::kDown, row))]);
    }
  }

  Position first_;
  int rows_ = 0;
  int cols_ = 0;
  std::vector<Value> values_;
  Value blank_{};
};

}  // namespace darkforest::bots
