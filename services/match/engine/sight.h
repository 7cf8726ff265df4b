#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "absl/strings/string_view.h"
#include "common/game/map.h"
#include "services/match/engine/match.h"

// What a player sees. This is the hottest code in the project, so it reads sixteen cells at a time.
namespace darkforest::sight {

// Eight letters of a lane, the nearest in the lowest byte, with 0 for any that is not seen.
using Word = uint64_t;
using TwoWords = Word __attribute__((vector_size(16)));
using Letters = int8_t __attribute__((vector_size(16)));
static_assert(std::endian::native == std::endian::little && sizeof(Word) <= Board::kPadding);

inline Word WordAt(const char* line) {
  Word word;
  std::memcpy(&word, line, sizeof word);
  return word;
}

// Without a sophon, a mine looks like ground, and a lane ends at its first tree or void.
inline TwoWords ByNakedEye(TwoWords words) {
  const auto letters = std::bit_cast<Letters>(words);
  const auto shown = std::bit_cast<TwoWords>(letters ^ ((letters == kMine) & (kMine ^ kGround)));
  const auto stops = std::bit_cast<TwoWords>((letters == kTree) | (letters == kVoid)) << 7;
  return shown & (stops ^ (stops - 1));
}

// A living player's center lane, were nothing in the way.
inline absl::string_view LineInSight(const Match& match, const Fighter& fighter) {
  const size_t sight = fighter.has_sophon ? match.rules().sophon_sight : match.rules().sight;
  const absl::string_view line = match.board().Line(fighter.position, fighter.facing);
  return {line.data(), std::min(line.size(), sight + 1)};
}

// The start of each lane of a view.
struct NearCells {
  TwoWords left_and_center;
  // In the first word.
  TwoWords right;
};

inline NearCells NearCellsOf(const Match& match, const Fighter& fighter) {
  const absl::string_view line = LineInSight(match, fighter);
  const int spacing = match.board().LineSpacing(fighter.facing);
  const Word in_sight = ~Word{0} >> 8 * (sizeof(Word) - std::min(line.size(), sizeof(Word)));
  const Word center = WordAt(line.data()) ^ (kPlayer ^ kSelf);
  const NearCells cells = {TwoWords{WordAt(line.data() - spacing), center} & in_sight,
                           TwoWords{WordAt(line.data() + spacing), 0} & in_sight};
  if (fighter.has_sophon) return cells;
  return {ByNakedEye(cells.left_and_center), ByNakedEye(cells.right)};
}

}  // namespace darkforest::sight
