#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/drawn_match.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

TEST(ViewTest, LanesAreLeftCenterRightAndNearestFirstWhicheverWayOneFaces) {
  // clang-format off
  DrawnMatch match({"FUK",
                    "AaD",
                    "RBW"});
  // clang-format on
  EXPECT_THAT(match.Lanes('a'), ElementsAre("UK0", "XD0", "BW0"));
  match.Play({"a td"});
  EXPECT_THAT(match.Lanes('a'), ElementsAre("DW0", "XB0", "AR0"));
  match.Play({"a tl"});
  EXPECT_THAT(match.Lanes('a'), ElementsAre("BR0", "XA0", "UF0"));
  match.Play({"a tu"});
  EXPECT_THAT(match.Lanes('a'), ElementsAre("AF0", "XU0", "DK0"));
}

TEST(ViewTest, OnlyTreesVoidAndDistanceEndALane) {
  // clang-format off
  const DrawnMatch match({".WT.......",
                          "abFMW.....",
                          "c.0......."});
  // clang-format on
  EXPECT_THAT(match.Lanes('a'), ElementsAre("GWT", "XEFGWGG", "EG0"));
}

TEST(ViewTest, ASophonSeesToTheEdgeAndShowsMines) {
  // clang-format off
  DrawnMatch match({"..T......F",
                    "aSM0.....b"});
  // clang-format on
  match.Play({"a w"});
  EXPECT_THAT(match.Lanes('a'), ElementsAre("GTGGGGGGF0", "XM0GGGGGE0", "0000000000"));
}

TEST(ViewTest, SightIsASetting) {
  const std::string row = "a........M......F..T.";
  const auto center = [&](int sight) {
    return DrawnMatch({row}, "player { sight: " + std::to_string(sight) + " }").Lanes('a')[1];
  };
  EXPECT_EQ(center(0), "X");
  EXPECT_EQ(center(7), "XGGGGGGG");
  EXPECT_EQ(center(16), "XGGGGGGGGGGGGGGGF");
  EXPECT_EQ(center(100), "XGGGGGGGGGGGGGGGFGGT");
}

TEST(ViewTest, CarriesOnlyTheChainOfTheTickBefore) {
  DrawnMatch match({"a.."});
  match.Play({"a W;TU"});
  EXPECT_EQ(match.ViewOf(SeatOf('a')).last_chain.ToText(), "w;tu");
  match.Play();
  EXPECT_TRUE(match.ViewOf(SeatOf('a')).last_chain.empty());
  EXPECT_EQ(match.ViewOf(SeatOf('a')).tick, TickNumber(2));
}

}  // namespace
}  // namespace darkforest
