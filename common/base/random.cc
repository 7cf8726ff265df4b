#include "common/base/random.h"

#include <bit>

#include "absl/strings/str_cat.h"
#include "common/base/hash.h"

namespace darkforest {

static_assert(std::endian::native == std::endian::little,
              "the key stream is read as little-endian words");

namespace {

// The same word of four blocks, which are worked out side by side.
using FourWords = uint32_t __attribute__((vector_size(16)));

[[gnu::always_inline]] inline void QuarterRound(FourWords& a, FourWords& b, FourWords& c,
                                                FourWords& d) {
  const auto rotated = [](FourWords words, int bits) {
    return words << bits | words >> (32 - bits);
  };
  d = rotated(d ^ (a += b), 16);
  b = rotated(b ^ (c += d), 12);
  d = rotated(d ^ (a += b), 8);
  b = rotated(b ^ (c += d), 7);
}

}  // namespace

Random::Random(const Random& other) = default;

// Crypto++ has this cipher, but setting it up costs more than the rest of a new match.
void Random::Refill() {
  const auto key = std::bit_cast<std::array<uint32_t, 8>>(seed_);
  const auto counter = std::bit_cast<std::array<uint32_t, 2>>(drawn_ / kWords * 4);
  const auto nonce = std::bit_cast<std::array<uint32_t, 2>>(stream_);
  const uint32_t block[] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, key[0], key[1],
                            key[2],     key[3],     key[4],     key[5],     key[6], key[7],
                            counter[0], counter[1], nonce[0],   nonce[1]};
  FourWords start[16];
  FourWords x[16];
  for (int i = 0; i < 16; ++i) x[i] = start[i] = FourWords{} + block[i];
  x[12] = start[12] += FourWords{0, 1, 2, 3};
  for (int round = 0; round < 20; round += 2) {
    QuarterRound(x[0], x[4], x[8], x[12]);
    QuarterRound(x[1], x[5], x[9], x[13]);
    QuarterRound(x[2], x[6], x[10], x[14]);
    QuarterRound(x[3], x[7], x[11], x[15]);
    QuarterRound(x[0], x[5], x[10], x[15]);
    QuarterRound(x[1], x[6], x[11], x[12]);
    QuarterRound(x[2], x[7], x[8], x[13]);
    QuarterRound(x[3], x[4], x[9], x[14]);
  }
  for (int i = 0; i < 16; ++i) {
    const FourWords sum = x[i] + start[i];
    for (int lane = 0; lane < 4; ++lane) words_[16 * lane + i] = sum[lane];
  }
}

Bytes32 Random::NextBytes32() {
  std::array<uint32_t, 8> words;
  for (uint32_t& word : words) word = NextWord();
  return std::bit_cast<Bytes32>(words);
}

Bytes32 SeedFromNumber(uint64_t number) { return Sha256({absl::StrCat(number)}); }

}  // namespace darkforest
