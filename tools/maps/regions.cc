#include "tools/maps/regions.h"

#include <algorithm>

#include "services/match/engine/board.h"

namespace darkforest {
namespace {

// The ground that can be reached from `first`. Each cell is removed from the board as it is found.
Region TakeRegion(Board& board, Position first) {
  Region region = {first};
  board.Set(first, kVoid);
  for (size_t i = 0; i < region.size(); ++i) {
    for (const Direction way : kDirections) {
      const Position next = region[i].Towards(way);
      if (board.at(next) != kGround) continue;
      board.Set(next, kVoid);
      region.push_back(next);
    }
  }
  return region;
}

}  // namespace

std::vector<Region> RegionsOf(const Map& map) {
  Board board(map);
  std::vector<Region> regions;
  for (int row = 0; row < map.rows(); ++row) {
    for (int col = 0; col < map.cols(); ++col) {
      if (board.at({row, col}) == kGround) regions.push_back(TakeRegion(board, {row, col}));
    }
  }
  const auto largest = std::ranges::max_element(regions, {}, &Region::size);
  if (largest != regions.end()) std::rotate(regions.begin(), largest, largest + 1);
  return regions;
}

}  // namespace darkforest
