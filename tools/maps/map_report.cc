#include "tools/maps/map_report.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/numeric/int128.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/game/map.h"
#include "common/game/settings.h"
#include "services/match/engine/messages.h"
#include "tools/maps/regions.h"

namespace darkforest {
namespace {

constexpr int kAreasPerSide = 5;
// With fewer repeated starts than this, the estimate would be mostly noise.
constexpr uint64_t kFewestRepeats = 100;

// The sums are whole numbers, so that the order of matches makes no difference.
struct Scores {
  void Add(const Scores& more) {
    count += more.count;
    sum += more.sum;
    squares += more.squares;
  }
  double Mean() const { return static_cast<double>(sum) / count; }
  double SquaredDeviations() const {
    return static_cast<double>(squares * count - sum * sum) / count;
  }

  uint64_t count = 0;
  absl::uint128 sum = 0;
  absl::uint128 squares = 0;
};

using ScoresByCell = absl::btree_map<Position, Scores>;

// Kelley's epsilon squared. Unlike the plain share of variance, it does not credit the cells with
// the differences that chance alone puts between them.
std::optional<double> ExplainedShare(const ScoresByCell& cells, const Scores& all) {
  const uint64_t repeats = all.count - cells.size();
  if (repeats < kFewestRepeats || all.SquaredDeviations() == 0) return std::nullopt;
  double within_cells = 0;
  for (const auto& [cell, scores] : cells) within_cells += scores.SquaredDeviations();
  return std::max(0.0, 1 - (within_cells / repeats) / (all.SquaredDeviations() / (all.count - 1)));
}

void AddAreas(const ScoresByCell& cells, const Map& map, v1::StartEffect& effect) {
  const Position last_cell = {map.rows() - 2, map.cols() - 2};
  const int height = (last_cell.row + kAreasPerSide - 1) / kAreasPerSide;
  const int width = (last_cell.col + kAreasPerSide - 1) / kAreasPerSide;
  ScoresByCell areas;
  for (const auto& [cell, scores] : cells) {
    areas[{cell.row - (cell.row - 1) % height, cell.col - (cell.col - 1) % width}].Add(scores);
  }
  for (const auto& [first, scores] : areas) {
    v1::StartArea& area = *effect.add_areas();
    FillPosition(first, *area.mutable_first());
    FillPosition({std::min(first.row + height - 1, last_cell.row),
                  std::min(first.col + width - 1, last_cell.col)},
                 *area.mutable_last());
    area.set_starts(scores.count);
    area.set_mean_points(scores.Mean());
  }
}

}  // namespace

absl::StatusOr<v1::MapReport> ReportOnMap(const v1::MatchSettings& settings) {
  DF_ASSIGN_OR_RETURN(const v1::MatchSettings complete, CompleteMatchSettings(settings, 1));
  DF_ASSIGN_OR_RETURN(const Map map, Map::Parse(complete.map()));
  v1::MapReport report;
  for (int row = 0; row < map.rows(); ++row) {
    report.add_rows(map.cells().substr(row * map.cols(), map.cols()));
  }
  report.set_ground(map.GroundCells());
  report.set_items(MostItems(complete));
  report.set_capacity(std::min(report.ground() - report.items(), limits::kSeats));
  const std::vector<Region> regions = RegionsOf(map);
  for (size_t i = 1; i < regions.size(); ++i) {
    v1::SealedGround& sealed = *report.add_sealed();
    FillPosition(regions[i].front(), *sealed.mutable_position());
    sealed.set_cells(regions[i].size());
  }
  return report;
}

absl::StatusOr<v1::StartEffect> MeasureStartEffect(const Simulation& simulation,
                                                   absl::FunctionRef<void()> on_match) {
  DF_ASSIGN_OR_RETURN(const v1::MatchSettings complete,
                      CompleteMatchSettings(simulation.settings, simulation.lineup.size()));
  DF_ASSIGN_OR_RETURN(const Map map, Map::Parse(complete.map()));
  ScoresByCell cells;
  Scores all;
  DF_RETURN_IF_ERROR(Simulate(simulation, [&](const SimulatedMatch& match) {
    for (size_t seat = 0; seat < match.spawns.size(); ++seat) {
      const absl::uint128 score = match.result.seats(seat).score();
      cells[match.spawns[seat]].Add({1, score, score * score});
      all.Add({1, score, score * score});
    }
    on_match();
  }));

  v1::StartEffect effect;
  effect.set_matches(simulation.matches);
  effect.set_mean_points(all.Mean());
  if (const std::optional<double> share = ExplainedShare(cells, all)) effect.set_explained(*share);
  AddAreas(cells, map, effect);
  return effect;
}

}  // namespace darkforest
