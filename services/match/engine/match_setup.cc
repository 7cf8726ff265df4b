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
}

Placement MatchSetup::Place(const Bytes32& seed) const {
  Random random(seed, kPlacementStream);
  std::vector<bool> taken(ground_.size());
  const auto draw_free_cell = [&] {
    uint32_t index = random.Below(ground_.size());
    while (taken[index]) index = random.Below(ground_.size());
    taken[index] = true;
    return ground_[index];
  };

  const v1::ItemSettings& items = settings_.items();
  const std::pair<char, uint32_t> counts[] = {
      {kFlag, items.flag().count()},       {kUsp, items.usp().count()},
      {kAk47, items.ak47().count()},       {kAwp, items.awp().count()},
      {kDroplet, items.droplet().count()}, {kArmor, items.armor().count()},
      {kMedkit, items.medkit().count()},   {kSophon, items.sophon().count()},
      {kMine, items.mine().count()},       {kFoil, random.Below(100) < items.foil().percent()}};
  Placement placement;
  for (const auto& [letter, count] : counts) {
    for (uint32_t i = 0; i < count; ++i) placement.items.emplace_back(draw_free_cell(), letter);
  }
  for (uint32_t seat = 0; seat < seats_; ++seat) placement.spawns.push_back(draw_free_cell());
  return placement;
}

}  // namespace darkforest
