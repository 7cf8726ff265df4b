#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/drawn_match.h"
#include "tests/support/status_matchers.h"
#include "tools/maps/generator.h"
#include "tools/maps/map_report.h"
#include "tools/maps/regions.h"

namespace darkforest {
namespace {

v1::MatchSettings FlagsOn(const std::string& map, uint32_t flags) {
  v1::MatchSettings settings = NoItems();
  settings.set_map(map);
  settings.mutable_items()->mutable_flag()->set_count(flags);
  return settings;
}

v1::StartEffect StartEffectOn(const std::string& map, uint32_t matches) {
  Simulation simulation = {.settings = FlagsOn(map, 3), .lineup = {"wanderer"}, .matches = matches};
  simulation.settings.set_ticks(20);
  return MeasureStartEffect(simulation, [] {}).value();
}

TEST(MapReportTest, AllGroundOfTheStandardMapCanBeReached) {
  const v1::MapReport report = ReportOnMap({}).value();
  EXPECT_EQ(report.rows_size(), 27);
  EXPECT_EQ(report.sealed_size(), 0);
  EXPECT_EQ(report.items(), 50);
  EXPECT_EQ(report.capacity(), 200);
}

TEST(MapReportTest, FindsSealedGroundAndCapacity) {
  const v1::MapReport report = ReportOnMap(FlagsOn("GTGGG\n"
                                                   "WGGGG\n"
                                                   "GGWT0\n"
                                                   "GGTGG",
                                                   4))
                                   .value();
  EXPECT_EQ(report.capacity(), 14 - 4);
  ASSERT_EQ(report.sealed_size(), 2);
  EXPECT_EQ(report.sealed(0).ShortDebugString(), "position { row: 1 col: 1 } cells: 1");
  EXPECT_EQ(report.sealed(1).ShortDebugString(), "position { row: 4 col: 4 } cells: 2");
}

TEST(MapReportTest, RefusesAMapWithNoRoomForAPlayer) {
  EXPECT_THAT(ReportOnMap(FlagsOn("GG", 2)), IsRefusal("invalid_map", "1 too few"));
}

TEST(MapReportTest, TheStartDecidesMuchWhereSomeCellsAreTraps) {
  const v1::StartEffect effect = StartEffectOn("GGGGTGTGTG", 400);
  EXPECT_GT(effect.explained(), 0.5);
  ASSERT_EQ(effect.areas_size(), 5);
  EXPECT_GT(effect.areas(0).mean_points(), 1);
  EXPECT_EQ(effect.areas(4).mean_points(), 0);
}

TEST(MapReportTest, ChanceIsNotMistakenForTheStart) {
  // Four rooms that are all alike.
  EXPECT_LT(StartEffectOn("GGTGGTGGTGG", 400).explained(), 0.03);
  EXPECT_FALSE(StartEffectOn("GGTGGTGGTGG", 20).has_explained());
}

TEST(GeneratorTest, EveryMapIsConnectedAndHasItsSize) {
  for (const MapSize size : {MapSize{1, 1}, {1, 60}, {60, 2}, {7, 9}, {25, 25}, {50, 80}}) {
    for (uint64_t seed = 0; seed < 20; ++seed) {
      const Map map = GenerateMap(seed, size);
      EXPECT_EQ(map.rows(), size.rows + 2);
      EXPECT_EQ(map.cols(), size.cols + 2);
      EXPECT_EQ(RegionsOf(map).size(), 1) << map.ToText();
    }
  }
}

TEST(GeneratorTest, ASeedGivesOneMapWithWoodsAndWater) {
  const Map map = GenerateMap(7, {25, 25});
  EXPECT_EQ(map.cells(), GenerateMap(7, {25, 25}).cells());
  EXPECT_NE(map.cells(), GenerateMap(8, {25, 25}).cells());
  EXPECT_THAT(map.cells(), testing::AllOf(testing::HasSubstr("TT"), testing::HasSubstr("WW")));
  EXPECT_NEAR(map.GroundCells(), 500, 50);
}

TEST(GeneratorTest, ReadsASizeAsPeopleWriteIt) {
  for (const char* text : {"25x40", "25X40", "25×40", "25 x 40"}) {
    EXPECT_EQ(ParseMapSize(text).value().rows, 25);
    EXPECT_EQ(ParseMapSize(text).value().cols, 40);
  }
  for (const char* text : {"25", "0x5", "5x501", "5x5x5", "-5x5", "x"}) {
    EXPECT_THAT(ParseMapSize(text), IsRefusal("invalid_size")) << text;
  }
}

}  // namespace
}  // namespace darkforest
