#include "services/match/engine/match_setup.h"

#include "common/base/random.h"
#include "common/base/status.h"
#include "common/game/settings.h"

namespace darkforest {

absl::StatusOr<MatchSetup> MatchSetup::Compile(const v1::MatchSettings& settings, uint32_t seats,
                                               uint32_t version) {
  DF_ASSIGN_OR_RETURN(v1::MatchSettings complete, CompleteMatchSettings(settings, seats, version));
  DF_ASSIGN_OR_RETURN(const Map map, Map::Parse(complete.map()));
  return MatchSetup(std::move(complete), map, seats);
}

MatchSetup::MatchSetup(v1::MatchSettings settings, const Map& map, uint32_t seats)
    : settings_(std::move(settings)), rules_(settings_), seats_(seats), terrain_(map) {
  for (int row = 0; row < map.rows(); ++row) {
    for (int col = 0; col < map.cols(); ++col) {
      if (map.at(row, col) == kGround) ground_.push_back({row, col});
    }
  }
  const v1::ItemSettings& items = settings_.items();
  const std::pair<char, uint32_t> counts[] = {
      {kFlag, items.flag().count()},       {kUsp, items.usp().count()},
      {kAk47, items.ak47().count()},       {kAwp, items.awp().count()},
      {kDroplet, items.droplet().count()}, {kArmor, items.armor().count()},
      {kMedkit, items.medkit().count()},   {kSophon, items.sophon().count()},
      {kMine, items.mine().count()}};
  for (const auto& [letter, count] : counts) items_.append(count, letter);
}

Placement MatchSetup::Place(const Bytes32& seed) const {
  Placement placement;
  Board board = terrain_;
  Place(seed, placement, board);
  return placement;
}

void MatchSetup::Place(const Bytes32& seed, Placement& placement, Board& board) const {
  Random random(seed, kPlacementStream);
  const auto put_on_free_cell = [&](char letter) {
    Position cell;
    do {
      cell = ground_[random.Below(ground_.size())];
    } while (board.at(cell) != kGround);
    board.Set(cell, letter);
    return cell;
  };

  const bool has_foil = random.Below(100) < settings_.items().foil().percent();
  placement.items.resize(items_.size() + has_foil);
  for (size_t i = 0; i < placement.items.size(); ++i) {
    const char letter = i < items_.size() ? items_[i] : kFoil;
    placement.items[i] = {put_on_free_cell(letter), letter};
  }
  placement.spawns.resize(seats_);
  for (Position& cell : placement.spawns) cell = put_on_free_cell(kPlayer);
}

}  // namespace darkforest
