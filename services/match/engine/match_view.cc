// What a player sees, as text.

#include <algorithm>
#include <bit>
#include <cstring>

#include "services/match/engine/match.h"
#include "services/match/engine/sight.h"

namespace darkforest {
namespace {

// Gives how many of the word's letters are seen.
inline size_t CopyWord(sight::Word word, char* out) {
  std::memcpy(out, &word, sizeof word);
  return (std::bit_width(word) + 7) / 8;
}

// Copies what a player sees of the first `cells` letters of `line`, and gives how many that is.
size_t CopyLongLane(const char* line, size_t cells, bool has_sophon, char* out) {
  if (has_sophon) return std::copy_n(line, cells, out) - out;
  // The words overlap by a letter, which is seen only if the lane goes on past those before it.
  for (size_t start = 0; start < cells; start += sizeof(sight::Word) - 1) {
    const sight::TwoWords words = {sight::WordAt(line + start), 0};
    const size_t seen = CopyWord(sight::ByNakedEye(words)[0], out + start);
    if (seen < sizeof(sight::Word)) return std::min(start + seen, cells);
  }
  return cells;
}

}  // namespace

View Match::ViewOf(SeatNumber seat, char* out) const {
  const Fighter& fighter = fighters_[seat];
  DF_CHECK(fighter.alive());
  const auto view_through = [&](auto copy_lane) {
    const auto write = [&](int side) {
      const absl::string_view written(out, copy_lane(side));
      out += written.size();
      *out++ = '\n';
      return written;
    };
    return View{.tick = tick_,
                .hp = fighter.hp,
                .armor = fighter.armor,
                .facing = fighter.facing,
                .bag = fighter.bag,
                .left = write(-1),
                .center = write(0),
                .right = write(1),
                .last_chain = fighter.last_chain};
  };

  const absl::string_view line = sight::LineInSight(*this, fighter);
  if (line.size() <= sizeof(sight::Word)) {
    const sight::NearCells near = sight::NearCellsOf(*this, fighter);
    return view_through([&](int side) {
      return CopyWord(side > 0 ? near.right[0] : near.left_and_center[side + 1], out);
    });
  }
  return view_through([&](int side) {
    const char* const first_cell = line.data() + side * board_.LineSpacing(fighter.facing);
    const size_t seen = CopyLongLane(first_cell, line.size(), fighter.has_sophon, out);
    if (side == 0) *out = kSelf;
    return seen;
  });
}

}  // namespace darkforest
