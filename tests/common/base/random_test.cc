#include "common/base/random.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

TEST(Random, IsChaCha20sPublishedKeyStream) {
  EXPECT_EQ(ToHex(AsView(Random(Bytes32{}).NextBytes32())),
            "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7");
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
