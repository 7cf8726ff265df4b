#include "common/base/random.h"

#include <cryptopp/chacha.h>

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

TEST(Random, IsChaCha20sPublishedKeyStream) {
  EXPECT_EQ(ToHex(AsView(Random(Bytes32{}).NextBytes32())),
            "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7");
}

TEST(Random, AgreesWithCryptoppFromAnyPlaceInAStream) {
  const Bytes32 seed = SeedFromNumber(1);
  const uint64_t stream = 0x0123456789abcdef;
  // The last is just before the block counter's low word overflows.
  for (const uint64_t skipped :
       {uint64_t{0}, uint64_t{64}, uint64_t{75}, (uint64_t{16} << 32) - 9}) {
    CryptoPP::ChaCha::Encryption cipher(seed.data(), seed.size(),
                                        reinterpret_cast<const CryptoPP::byte*>(&stream));
    cipher.Seek(4 * skipped);
    std::vector<uint32_t> expected(300);
    cipher.ProcessString(reinterpret_cast<CryptoPP::byte*>(expected.data()), 4 * expected.size());
    Random random(seed, stream, skipped);
    for (const uint32_t word : expected) ASSERT_EQ(random.NextWord(), word) << skipped;
    EXPECT_EQ(random.drawn(), skipped + expected.size());
  }
}

// Every stored replay depends on these two.
TEST(Random, DrawsArePinned) {
  Random random(Bytes32{});
  EXPECT_EQ(random.Below(1000), 679);
  EXPECT_EQ(random.Below(1000), 563);
  EXPECT_EQ(random.Below(1000), 896);
}

TEST(Random, ShufflesArePinned) {
  std::vector<int> cards = {0, 1, 2, 3, 4};
  Random(Bytes32{}).Shuffle(cards);
  EXPECT_THAT(cards, testing::ElementsAre(1, 0, 4, 2, 3));
}

TEST(Random, StreamsOfOneSeedDiffer) {
  EXPECT_NE(Random(Bytes32{}, 0).NextBytes32(), Random(Bytes32{}, 1).NextBytes32());
}

}  // namespace
}  // namespace darkforest
