#include "services/match/bots/gatherer.h"

#include <algorithm>

#include "common/game/map.h"
#include "services/match/bots/tactics.h"

namespace darkforest::bots {
namespace {

// So little that it hides only when nothing is left to fetch or explore.
constexpr float kBestShelterWorth = 0.001F;

float WorthOf(char letter) {
  if (letter == kFlag || letter == kPack) return 1;
  if (letter == kSophon) return 0.3F;
  return letter == kUnseen ? 0.1F : 0;
}

// How good a cell is to wait in, from 0 to 1: the fewer cells it can be seen from, the better.
float Shelter(const MapMemory& map, Position cell, int sight) {
  constexpr int kFarEnough = 8;
  if (map.at(cell).doomed || map.at(cell).taken) return 0;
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

}  // namespace

Chain Gatherer::Act(const View& view) {
  map_.Observe(view);
  // Shelter is costly to judge, so it counts only once a search has found nothing better.
  const bool hides = navigator_.goal_worth() <= kBestShelterWorth;
  const Route route = navigator_.Find(map_, view, [&](Position cell) {
    const float errand = WorthOf(map_.at(cell).letter);
    return errand > 0 || !hides ? errand : kBestShelterWorth * Shelter(map_, cell, rules_.sight);
  });
  const Stride stride = StrideAlong(route, map_, view, rules_.sight);
  Plan plan(view, rules_);
  if (stride.walk) plan.Walk(*stride.walk);
  return plan.Face(stride.look).ToChain();
}

}  // namespace darkforest::bots
