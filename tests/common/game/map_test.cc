#include "common/game/map.h"

#include <vector>

#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

TEST(Map, GainsARingOfVoidOnlyIfItLacksOne) {
  const std::string ringed = "00000\n0GTW0\n0G0G0\n00000\n";
  EXPECT_EQ(Map::Parse("GTW\nG0G")->ToText(), ringed);
  EXPECT_EQ(Map::Parse(ringed)->ToText(), ringed);
}

TEST(Map, LoadsAsPeopleSaveIt) {
  const std::string clean = Map::Parse("GTW\nGGG\n")->ToText();
  for (const char* text : {"GTW\r\nGGG\r\n", "\uFEFFGTW\nGGG", "GTW\rGGG", "gtw\nggg",
                           "GTW  \nGGG\t\n", "GTW\nGGG\n\n \n", "\n\n  GTW\n  GGG"}) {
    EXPECT_EQ(Map::Parse(text)->ToText(), clean) << text;
  }
}

TEST(Map, NamesTheLineAndColumnOfAMistake) {
  EXPECT_THAT(Map::Parse("GGG\nGOG"), IsRefusal("invalid_map", "line 2, column 2: \"O\""));
  EXPECT_THAT(Map::Parse("\nGGG\nGG\nGGG"), IsRefusal("invalid_map", "line 3, column 3"));
  EXPECT_THAT(Map::Parse("GGG\n\nGGG"), IsRefusal("invalid_map", "line 2, column 1"));
  EXPECT_THAT(Map::Parse(" \n"), IsRefusal("invalid_map", "empty"));
}

TEST(Map, HasASizeLimit) {
  EXPECT_THAT(Map::Parse(std::string(500, 'G')), IsOk());
  EXPECT_THAT(Map::Parse(std::string(501, 'G')), IsRefusal("invalid_map", "at most 500"));
}

TEST(Map, AllGroundOfTheStandardOneIsReachable) {
  const Map& map = Map::Standard();
  ASSERT_EQ(map.rows(), 27);
  ASSERT_EQ(map.cols(), 27);
  std::string unvisited = map.cells();
  std::vector<size_t> frontier = {unvisited.find(kGround)};
  while (!frontier.empty()) {
    const size_t cell = frontier.back();
    frontier.pop_back();
    if (unvisited[cell] != kGround) continue;
    unvisited[cell] = '.';
    frontier.insert(frontier.end(), {cell - 27, cell - 1, cell + 1, cell + 27});
  }
  EXPECT_EQ(unvisited.find(kGround), std::string::npos);
}

}  // namespace
}  // namespace darkforest
