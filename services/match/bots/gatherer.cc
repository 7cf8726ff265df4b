#include "services/match/bots/gatherer.h"

#include <algorithm>

#include "common/core/map.h"
#include "services/match/bots/tactics.h"

namespace darkforest::bots {

Chain Gatherer::Act(const View& view) {
  map_.Observe(view);
  const Route route = navigator_.Find(map_, view, [&](Position cell) { return WorthOf(cell); });

  Plan plan(view, rules_);
  if (route.first && IsSafeStep(view, *route.first)) {
    const Position next = map_.here().Towards(*route.first);
    plan.Walk(*route.first).Face(BestLook(map_, next, view.tick, rules_.sight, route.second));
  } else {
    // It stays, or its way lies behind it, and it looks before it steps.
    plan.Face(BestLook(map_, map_.here(), view.tick, rules_.sight, route.first));
  }
  return plan.ToChain();
}

// The worths are far enough apart that it hides only when nothing is left to fetch or explore.
float Gatherer::WorthOf(Position cell) const {
  const char letter = map_.at(cell).letter;
  if (letter == kFlag || letter == kPack) return 1;
  if (letter == kSophon) return 0.3F;
  if (letter == kUnseen) return 0.1F;
  return 0.001F * Shelter(map_, cell, rules_.sight);
}

float Shelter(const MapMemory& map, Position cell, int sight) {
  constexpr int kFarEnough = 8;
  if (map.at(cell).doomed) return 0;
  int seen_from = 0;
  for (const Direction way : kDirections) {
    for (int distance = 1; distance <= std::min(sight, kFarEnough); ++distance) {
      const char letter = map.at(cell.Towards(way, distance)).letter;
      if (letter == kTree || letter == kVoid) break;
      seen_from += letter != kWater;
    }
  }
  // So steep that good cover is worth a walk across the map.
  const float share = 1.0F / static_cast<float>(1 + seen_from);
  return share * share * share * share;
}

}  // namespace darkforest::bots
