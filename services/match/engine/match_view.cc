// What a player sees. This is the hottest code in the project, so it reads eight cells at a time.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "common/core/map.h"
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

// Copies `line` to `out` up to and including its first tree or void, with mines shown as ground.
absl::string_view PlainLane(absl::string_view line, char* out) {
  for (size_t start = 0; start < line.size(); start += sizeof(Word)) {
    Word word;
    std::memcpy(&word, line.data() + start, sizeof word);
    word ^= BytesEqualTo(word, kMine) * (kMine ^ kGround);
    std::memcpy(out + start, &word, sizeof word);
    const Word stops = BytesEqualTo(word, kTree) | BytesEqualTo(word, kVoid);
    // Most lanes fit one word. Asking that first spares them a branch that cannot be predicted.
    const size_t length = start + std::countr_zero(stops) / 8 + 1;
    if (start + sizeof(Word) >= line.size()) return {out, std::min(length, line.size())};
    if (stops != 0) return {out, length};
  }
  return {};
}

absl::string_view SophonLane(absl::string_view line, char* out) {
  std::memcpy(out, line.data(), line.size());
  return {out, line.size()};
}

}  // namespace

View Match::ViewOf(uint32_t seat) const {
  const Fighter& fighter = fighters_[seat];
  DF_CHECK(fighter.alive());
  const Direction facing = fighter.facing;
  const size_t most_cells = (fighter.has_sophon ? rules_.sophon_sight : rules_.sight) + 1;
  const auto lane = [&](Position start, char* out) {
    const absl::string_view line = board_.Line(start, facing).substr(0, most_cells);
    return fighter.has_sophon ? SophonLane(line, out) : PlainLane(line, out);
  };

  const size_t room = lanes_.size() / 3;
  char* const center = lanes_.data() + room;
  View view = {.tick = tick_,
               .hp = fighter.hp,
               .armor = fighter.armor,
               .facing = facing,
               .bag = fighter.bag,
               .left = lane(fighter.position.Towards(LeftOf(facing)), center - room),
               .center = lane(fighter.position, center),
               .right = lane(fighter.position.Towards(RightOf(facing)), center + room),
               .last_chain = fighter.last_chain};
  *center = kSelf;
  return view;
}

}  // namespace darkforest
