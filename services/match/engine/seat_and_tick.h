#pragma once

#include <cstdint>
#include <ranges>
#include <vector>

#include "common/base/strong_type.h"

// Distinct types for the two numbers that run through a match, so that neither can be passed for
// the other, or for a count. Both start from 0.
namespace darkforest {

using SeatNumber = StrongType<struct SeatTag, uint32_t>;
using TickNumber = StrongType<struct TickTag, uint32_t, uint32_t>;

// Seats 0 to `count` - 1, in order.
inline auto FirstSeats(uint32_t count) {
  return std::views::iota(0U, count) |
         std::views::transform([](uint32_t number) { return SeatNumber(number); });
}

// A vector that only a seat can index.
template <typename Value>
struct BySeat : std::vector<Value> {
  using std::vector<Value>::vector;

  Value& operator[](SeatNumber seat) { return this->begin()[seat.value()]; }
  const Value& operator[](SeatNumber seat) const { return this->begin()[seat.value()]; }
};

}  // namespace darkforest
