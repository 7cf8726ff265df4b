#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <utility>

#include "common/base/bytes.h"

namespace darkforest {

// ChaCha20's key stream, with our own draws over it. One seed gives the same draws on every
// platform and in every release, which replays rely on, and no draw tells anything of another.
//
// It is also the project's source of entropy: a program seeds one from SystemSeed() and passes it
// down, and a test seeds it with a number. Not thread-safe.
class Random {
 public:
  // Each `stream` of a seed is independent of the others. The first `skipped` words are left out.
  explicit Random(const Bytes32& seed, uint64_t stream = 0, uint64_t skipped = 0)
      : seed_(seed), stream_(stream), drawn_(skipped) {
    if (drawn_ % kWords != 0) Refill();
  }
  // A copy repeats the draws, which would be a disaster for secrets, so it has to be asked for.
  explicit Random(const Random& other);  // NOLINT(google-explicit-constructor)
  Random(Random&&) = default;
  Random& operator=(Random&&) = default;

  // How many words have been drawn or skipped.
  uint64_t drawn() const { return drawn_; }

  uint32_t NextWord() {
    if (drawn_ % kWords == 0) Refill();
    return words_[drawn_++ % kWords];
  }

  // Uniform in [0, bound), by Lemire's multiplication with rejection. `bound` must not be 0.
  uint32_t Below(uint32_t bound) {
    uint64_t product = uint64_t{NextWord()} * bound;
    if (static_cast<uint32_t>(product) < bound) {
      const uint32_t biased = -bound % bound;
      while (static_cast<uint32_t>(product) < biased) product = uint64_t{NextWord()} * bound;
    }
    return product >> 32;
  }

  // Fisher-Yates, from the back.
  template <typename Range>
  void Shuffle(Range& range) {
    for (size_t left = std::size(range); left > 1; --left) {
      std::swap(range[left - 1], range[Below(left)]);
    }
  }

  Bytes32 NextBytes32();

 private:
  // Four blocks of the cipher.
  static constexpr size_t kWords = 64;

  void Refill();

  Bytes32 seed_;
  uint64_t stream_;
  uint64_t drawn_;
  std::array<uint32_t, kWords> words_;
};

// The seed that a number given by a user, or by a test, stands for.
Bytes32 SeedFromNumber(uint64_t number);

}  // namespace darkforest
