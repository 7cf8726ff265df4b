#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/match/engine/chain.h"

namespace darkforest {

// The chains of one Practice step, a line each. An agent uses the same few again and again, and
// parsing one costs more than playing it, so the short ones are remembered.
class ChainLines {
 public:
  ChainLines(size_t seats, uint32_t max_steps) : max_steps_(max_steps), starts_(seats + 1) {}

  // Refuses with `invalid_step` unless `text` has a line for each seat.
  absl::Status Take(absl::string_view text);

  // The empty chain for a blank line. Refuses as Chain::Parse does.
  absl::StatusOr<Chain> ChainOf(size_t seat);

 private:
  static constexpr int kPlaceBits = 9;

  struct Known {
    // The line's bytes, and how many there are.
    absl::uint128 text = 0;
    size_t size = 0;
    Chain chain;
  };

  uint32_t max_steps_;
  // With a line feed after the last line, and then room to read a whole Known::text.
  std::string text_;
  // Where each line starts, and where one more would.
  std::vector<uint32_t> starts_;
  std::array<Known, 1 << kPlaceBits> known_;
};

}  // namespace darkforest
