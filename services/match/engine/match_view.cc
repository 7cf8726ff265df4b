// What a player sees. This is the hottest code in the project, so it reads eight cells at a time.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "common/game/map.h"
#include "services/match/engine/match.h"

namespace darkforest {
namespace {

// Eight letters, the nearest in the lowest byte.
using Word = uint64_t;
static_assert(std::endian::native == std::endian::little && sizeof(Word) <= Board::kPadding);

constexpr Word kEachByte = 0x0101010101010101;

// 1 in each byte that is `letter`, and 0 in the others. Letters are ASCII, so nothing carries.
constexpr Word BytesEqualTo(Word word, char letter) {
  const Word differences = word ^ (kEachByte * letter);
  return ~((differences + kEachByte * 0x7f) >> 7) & kEachByte;
}

// Copies eight letters with mines shown as ground. Gives how many there are up to and including
// the first tree or void, or more than eight if there is none.
inline size_t CopyWord(const char* line, char* out) {
  Word word;
  std::memcpy(&word, line, sizeof word);
  word ^= BytesEqualTo(word, kMine) * (kMine ^ kGround);
  std::memcpy(out, &word, sizeof word);
  // The top bit stands for a ninth letter, and spares a branch that could not be predicted.
  const Word stops = BytesEqualTo(word, kTree) | BytesEqualTo(word, kVoid) | Word{1} << 63;
  return (std::countr_zero(stops) + 1) / 8 + 1;
}

// Each copies to `out` what a player sees of the first `cells` letters of `line`. The usual case
// is a lambda so that it is inlined.
constexpr auto kShortLane = [](const char* line, size_t cells, char* out) {
  return absl::string_view(out, std::min(CopyWord(line, out), cells));
};

absl::string_view LongLane(const char* line, size_t cells, char* out) {
  for (size_t start = 0; start < cells; start += sizeof(Word)) {
    const size_t seen = CopyWord(line + start, out + start);
    if (seen <= sizeof(Word)) return {out, std::min(start + seen, cells)};
  }
  return {out, cells};
}

absl::string_view SophonLane(const char* line, size_t cells, char* out) {
  std::memcpy(out, line, cells);
  return {out, cells};
}

}  // namespace

View Match::ViewOf(SeatNumber seat, char* out) const {
  const Fighter& fighter = fighters_[seat];
  DF_CHECK(fighter.alive());
  const size_t sight = fighter.has_sophon ? rules_.sophon_sight : rules_.sight;
  const absl::string_view line = board_.Line(fighter.position, fighter.facing);
  const size_t cells = std::min(line.size(), sight + 1);
  const int spacing = board_.LineSpacing(fighter.facing);

  const auto view_through = [&](auto lane) {
    const auto write = [&](const char* first_cell) {
      const absl::string_view written = lane(first_cell, cells, out);
      out += written.size();
      *out++ = '\n';
      return written;
    };
    char* const lanes = out;
    const View view = {.tick = tick_,
                       .hp = fighter.hp,
                       .armor = fighter.armor,
                       .facing = fighter.facing,
                       .bag = fighter.bag,
                       .left = write(line.data() - spacing),
                       .center = write(line.data()),
                       .right = write(line.data() + spacing),
                       .last_chain = fighter.last_chain};
    lanes[view.left.size() + 1] = kSelf;
    return view;
  };
  if (fighter.has_sophon) return view_through(SophonLane);
  if (cells > sizeof(Word)) return view_through(LongLane);
  return view_through(kShortLane);
}

}  // namespace darkforest
