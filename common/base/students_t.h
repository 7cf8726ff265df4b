#pragma once

#include <cstdint>
#include <iterator>

namespace darkforest {

// How many standard errors a 95% interval reaches, to within half a percent.
inline double StudentsT(uint32_t degrees_of_freedom) {
  constexpr double kFew[] = {12.706, 4.303, 3.182, 2.776, 2.571};
  if (degrees_of_freedom <= std::size(kFew)) return kFew[degrees_of_freedom - 1];
  const double n = degrees_of_freedom;
  return 1.96 + 2.372 / n + 2.823 / (n * n) + 2.556 / (n * n * n);
}

}  // namespace darkforest
