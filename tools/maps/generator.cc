#include "tools/maps/generator.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "services/match/engine/geometry.h"
#include "tools/maps/regions.h"

namespace darkforest {
namespace {

// How large a map must be for each feature that it gets.
constexpr int kCellsPerWood = 32;
constexpr int kCellsPerPond = 200;
constexpr int kBankPerRiver = 24;

// A map being drawn. Cells have the positions that they will have inside the ring of void.
class Sketch {
 public:
  Sketch(uint64_t seed, MapSize size)
      : random_(SeedFromNumber(seed)),
        size_(size),
        rows_(size.rows, std::string(size.cols, kGround)) {}

  // From one edge to the opposite one, meandering, with a ford now and then.
  void AddRiver(Direction flow) {
    Position cell = AnyCell();
    (flow == Direction::kDown ? cell.row : cell.col) = 1;
    for (int until_ford = 2 + random_.Below(6); Holds(cell); cell = cell.Towards(flow)) {
      if (--until_ford < 0) {
        if (until_ford == -2) until_ford = 4 + random_.Below(5);
        continue;
      }
      Paint(cell, kWater);
      const Position bend = cell.Towards(random_.Below(2) == 0 ? LeftOf(flow) : RightOf(flow));
      if (random_.Below(3) == 0 && Holds(bend)) Paint(cell = bend, kWater);
    }
  }

  // The trail of a short random walk.
  void AddPatch(char letter) {
    Position cell = AnyCell();
    for (int steps = 3 + random_.Below(7); steps > 0 && Holds(cell); --steps) {
      if (LetterAt(cell) == kGround) Paint(cell, letter);
      cell = cell.Towards(kDirections[random_.Below(kDirections.size())]);
    }
  }

  // Clears a short way to each sealed-off region, by searching outwards from the largest.
  void Connect() {
    Paint(AnyCell(), kGround);
    const std::vector<Region> regions = RegionsOf(ToMap());
    std::vector<const Region*> region_of(size_.rows * size_.cols);
    for (const Region& region : regions) {
      for (const Position cell : region) region_of[IndexAt(cell)] = &region;
    }
    // The search starts from each cell that is already connected, marked as coming from itself.
    std::vector<std::optional<Position>> came_from(region_of.size());
    std::vector<Position> queue;
    const auto join = [&](const Region& region) {
      for (const Position cell : region) came_from[IndexAt(cell)] = queue.emplace_back(cell);
    };
    join(regions.front());
    for (size_t i = 0; i < queue.size(); ++i) {
      for (const Direction way : kDirections) {
        const Position next = queue[i].Towards(way);
        if (!Holds(next) || came_from[IndexAt(next)]) continue;
        came_from[IndexAt(next)] = queue[i];
        if (const Region* sealed = region_of[IndexAt(next)]) {
          for (Position cell = queue[i]; LetterAt(cell) != kGround;
               cell = *came_from[IndexAt(cell)]) {
            Paint(cell, kGround);
          }
          join(*sealed);
        } else {
          queue.push_back(next);
        }
      }
    }
  }

  Map ToMap() const { return Map::Parse(absl::StrJoin(rows_, "\n")).value(); }

 private:
  bool Holds(Position cell) const {
    return cell.row >= 1 && cell.row <= size_.rows && cell.col >= 1 && cell.col <= size_.cols;
  }
  int IndexAt(Position cell) const { return (cell.row - 1) * size_.cols + cell.col - 1; }
  char LetterAt(Position cell) const { return rows_[cell.row - 1][cell.col - 1]; }
  void Paint(Position cell, char letter) { rows_[cell.row - 1][cell.col - 1] = letter; }
  Position AnyCell() {
    return {1 + static_cast<int>(random_.Below(size_.rows)),
            1 + static_cast<int>(random_.Below(size_.cols))};
  }

  Random random_;
  MapSize size_;
  std::vector<std::string> rows_;
};

}  // namespace

absl::StatusOr<MapSize> ParseMapSize(absl::string_view text) {
  const std::vector<std::string> sides =
      absl::StrSplit(absl::StrReplaceAll(text, {{"X", "x"}, {"×", "x"}}), 'x');
  MapSize size;
  if (sides.size() == 2 && absl::SimpleAtoi(sides[0], &size.rows) &&
      absl::SimpleAtoi(sides[1], &size.cols) && std::min(size.rows, size.cols) >= 1 &&
      std::max(size.rows, size.cols) <= limits::kMapSide) {
    return size;
  }
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_size", "\"", Printable(text),
                 "\" is not a size; give rows and columns from 1 to ", limits::kMapSide,
                 ", such as 25x40");
}

Map GenerateMap(uint64_t seed, MapSize size) {
  Sketch sketch(seed, size);
  const int cells = size.rows * size.cols;
  for (int i = 0; i < size.cols / kBankPerRiver; ++i) sketch.AddRiver(Direction::kDown);
  for (int i = 0; i < size.rows / (2 * kBankPerRiver); ++i) sketch.AddRiver(Direction::kRight);
  for (int i = 0; i < cells / kCellsPerPond; ++i) sketch.AddPatch(kWater);
  for (int i = 0; i < cells / kCellsPerWood; ++i) sketch.AddPatch(kTree);
  sketch.Connect();
  return sketch.ToMap();
}

}  // namespace darkforest
