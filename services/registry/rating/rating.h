#pragma once

#include <cstdint>

namespace darkforest {

// A bot's skill as it is shown. A lead of 100 means e times the flags in the same match.
struct Rating {
  // Whether any match has rated the bot. Until then every number is 0.
  bool is_rated() const { return uncertainty != 0; }
  // What the bot is very likely to be at least, and so what tables are ranked by.
  int32_t cautious() const { return estimate - 3 * uncertainty; }

  friend bool operator==(const Rating&, const Rating&) = default;

  int16_t estimate = 0;
  // The estimate's standard deviation, though never shown below a floor.
  int16_t uncertainty = 0;
};

}  // namespace darkforest
