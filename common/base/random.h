#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <memory>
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
  // Each `stream` of a seed is independent of the others.
  explicit Random(const Bytes32& seed, uint64_t stream = 0);
  Random(Random&&) noexcept;
  Random& operator=(Random&&) noexcept;
  ~Random();

  uint32_t NextWord() {
    if (next_ == words_.size()) Refill();
    return words_[next_++];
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
  struct Cipher;

  void Refill();

  std::unique_ptr<Cipher> cipher_;
  std::array<uint32_t, 128> words_;
  size_t next_ = words_.size();
};

// The seed that a number given by a user, or by a test, stands for.
Bytes32 SeedFromNumber(uint64_t number);

}  // namespace darkforest
