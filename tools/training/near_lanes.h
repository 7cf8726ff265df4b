#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "services/match/engine/sight.h"

#ifdef __SSSE3__
#include <tmmintrin.h>
#endif

// The quick way to write a view's lanes as codes, for the usual depths.
namespace darkforest::training {

constexpr bool IsNearDepth(size_t depth) { return depth >= 4 && depth <= sizeof(sight::Word); }

// `codes` has each letter's, and 0 for all that is not a digit or a capital.
inline sight::TwoWords CodesOf(sight::TwoWords words, const std::array<uint8_t, 256>& codes) {
#ifdef __SSSE3__
  const auto look_up = [&](char first) {
    // The shuffle gives 0 where an index has its top bit set, as all but sixteen letters now do.
    const __m128i indexes =
        _mm_adds_epu8(std::bit_cast<__m128i>(words) ^ _mm_set1_epi8(first), _mm_set1_epi8(0x70));
    return _mm_shuffle_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(&codes[first])),
                            indexes);
  };
  return std::bit_cast<sight::TwoWords>(look_up('0') | look_up('@') | look_up('P'));
#else
  auto letters = std::bit_cast<std::array<uint8_t, sizeof words> >(words);
  for (uint8_t& letter : letters) letter = codes[letter];
  return std::bit_cast<sight::TwoWords>(letters);
#endif
}

// Writes exactly three times `depth` codes.
inline void WriteNearLanes(const sight::NearCells& cells, const std::array<uint8_t, 256>& codes,
                           size_t depth, uint8_t* out) {
  const sight::TwoWords left_and_center = CodesOf(cells.left_and_center, codes);
  const sight::Word left = left_and_center[0];
  const sight::Word center = left_and_center[1];
  const sight::Word right = CodesOf(cells.right, codes)[0];
  const sight::Word end_of_right = right >> 8 * (depth - 4);
  std::memcpy(out, &left, sizeof left);
  std::memcpy(out + depth, &center, sizeof center);
  std::memcpy(out + 2 * depth, &right, 4);
  std::memcpy(out + 3 * depth - 4, &end_of_right, 4);
}

}  // namespace darkforest::training
