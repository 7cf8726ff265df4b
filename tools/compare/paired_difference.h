#pragma once

#include <cstdint>
#include <optional>

namespace darkforest {

// Tests whether paired differences have a mean of 0, and may be asked after every pair.
//
// An ordinary 95% interval that is looked at again and again misses the true mean sooner or later.
// This one is a confidence sequence: 95% of runs never miss it, wherever they stop. It is Lai's
// mixture of t-tests, which needs no guess at the spread.
class PairedDifference {
 public:
  // The test assumes a mean that is near normal. A rare disaster, such as dying with every flag,
  // can hide in fewer pairs than this.
  static constexpr uint32_t kFewestToStop = 100;

  void Add(double difference);

  uint32_t pairs() const { return pairs_; }
  double mean() const { return mean_; }
  bool all_zero() const { return largest_ == 0; }

  // Half the interval's width. There is none with too few pairs, or while every difference is 0.
  std::optional<double> margin() const;

  // Whether the interval leaves out 0.
  bool is_clear() const;
  bool may_stop() const { return pairs_ >= kFewestToStop && is_clear(); }

 private:
  uint32_t pairs_ = 0;
  double mean_ = 0;
  double squared_deviations_ = 0;
  double largest_ = 0;
};

}  // namespace darkforest
