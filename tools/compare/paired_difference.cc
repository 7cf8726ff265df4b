#include "tools/compare/paired_difference.h"

#include <algorithm>
#include <cmath>

namespace darkforest {
namespace {

constexpr double kErrorRate = 0.05;
// The interval is closest to an ordinary one, about 1.5 times as wide, at 8 times this many pairs.
constexpr double kPriorPairs = 30;
// A run that has met too few of a rare disaster looks both better and steadier than the bot is. So
// the spread counts the largest difference this many more times.
constexpr double kExtraExtremes = 4;

}  // namespace

void PairedDifference::Add(double difference) {
  const double deviation = difference - mean_;
  mean_ += deviation / ++pairs_;
  squared_deviations_ += deviation * (difference - mean_);
  largest_ = std::max(largest_, std::abs(difference));
}

std::optional<double> PairedDifference::margin() const {
  if (all_zero()) return std::nullopt;
  const double weight = kPriorPairs / (kPriorPairs + pairs_);
  const double bound = std::pow(kErrorRate * kErrorRate * weight, 1.0 / pairs_);
  if (bound <= weight) return std::nullopt;
  const double variance = (squared_deviations_ + kExtraExtremes * largest_ * largest_) / pairs_;
  return std::sqrt(variance * (1 - bound) / (bound - weight));
}

bool PairedDifference::is_clear() const {
  const std::optional<double> reach = margin();
  return reach && std::abs(mean_) > *reach;
}

}  // namespace darkforest
