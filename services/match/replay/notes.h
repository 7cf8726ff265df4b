#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/match/engine/seat_and_tick.h"

namespace darkforest {

// What a bot wrote beside its chain. It borrows from its Notes.
struct Note {
  TickNumber tick;
  SeatNumber seat;
  absl::string_view text;
};

// The notes of a simulated match, as the section that a replay file holds.
class Notes {
 public:
  static constexpr size_t kLongestNote = 500;
  static constexpr size_t kMostBytes = 16 << 20;

  // Takes a file's section, which may be hostile. Refuses with `invalid_replay`.
  static absl::StatusOr<Notes> FromSection(std::string section, uint32_t ticks, uint32_t seats);

  // Notes come by tick and then seat. `text` is made printable and cut to kLongestNote characters.
  // It is dropped if it would take the section over kMostBytes.
  void Append(TickNumber tick, SeatNumber seat, absl::string_view text);

  // Those of ticks `first` to `last`, in order.
  std::vector<Note> Between(TickNumber first, TickNumber last) const;

  const std::string& section() const { return section_; }

 private:
  std::string section_;
};

}  // namespace darkforest
