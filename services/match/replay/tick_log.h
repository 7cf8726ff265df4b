#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "services/match/engine/chain.h"
#include "services/match/replay/tick_input.h"

namespace darkforest {

// The ticks of a match at about two bytes a move, in the columns that a replay file holds. Like
// values lie together there, and so compress well. docs/replays.md gives the layout.
class TickLog {
 public:
  enum Column { kChains, kTicks, kSeats, kChainNumbers, kColumnCount };
  using Columns = std::array<std::string, kColumnCount>;

  // A place in the log, which stays good as the log grows. It starts before tick 0.
  struct Cursor {
    std::array<size_t, kColumnCount> offsets{};
  };

  // The most bytes that a column takes for one seat in one tick.
  static size_t MostBytesPerSeatTick(Column column);

  // Takes a file's columns, to be read only. Refuses a bad chain with `invalid_replay`.
  static absl::StatusOr<TickLog> FromColumns(Columns columns, size_t most_chains,
                                             uint32_t max_steps);

  void Append(const TickInput& tick);

  // Whether every column is used up.
  bool AtEnd(const Cursor& cursor) const;

  // Reads the tick at `cursor` and moves past it. False if the columns do not hold one.
  bool Read(Cursor& cursor, TickInput& tick) const;

  const Columns& columns() const { return columns_; }

 private:
  Columns columns_;
  // Each distinct chain, numbered in order of first use.
  std::vector<Chain> chains_;
  absl::flat_hash_map<Chain, uint32_t> chain_numbers_;
};

}  // namespace darkforest
