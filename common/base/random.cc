#include "common/base/random.h"

#include <cryptopp/chacha.h>

#include <bit>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "common/base/hash.h"

namespace darkforest {

static_assert(std::endian::native == std::endian::little,
              "the key stream is read as little-endian words");

struct Random::Cipher : CryptoPP::ChaCha::Encryption {};

Random::Random(const Bytes32& seed, uint64_t stream) : cipher_(std::make_unique<Cipher>()) {
  cipher_->SetKeyWithIV(seed.data(), seed.size(), reinterpret_cast<const CryptoPP::byte*>(&stream),
                        sizeof stream);
}

Random::Random(Random&&) noexcept = default;
Random& Random::operator=(Random&&) noexcept = default;
Random::~Random() = default;

void Random::Refill() {
  static constexpr std::array<CryptoPP::byte, sizeof words_> kZeros{};
  cipher_->ProcessData(reinterpret_cast<CryptoPP::byte*>(words_.data()), kZeros.data(),
                       kZeros.size());
  next_ = 0;
}

Bytes32 Random::NextBytes32() {
  std::array<uint32_t, 8> words;
  for (uint32_t& word : words) word = NextWord();
  return std::bit_cast<Bytes32>(words);
}

Bytes32 SeedFromNumber(uint64_t number) { return Sha256({absl::StrCat(number)}); }

}  // namespace darkforest
