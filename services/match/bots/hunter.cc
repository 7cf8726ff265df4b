#include "services/match/bots/hunter.h"

#include <algorithm>
#include <cstdlib>

#include "common/game/map.h"

namespace darkforest::bots {
namespace {

// After this many ticks a player could be anywhere.
constexpr uint32_t kTrailTicks = 6;
// Ground gets more worth a visit the longer it is out of sight, up to this many ticks.
constexpr uint32_t kStaleTicks = 200;
// A turn and a shot, a turn and a walk, and a look. With fewer steps, walking comes first.
constexpr uint32_t kStepsToFireBlind = 5;

int StepsBetween(Position a, Position b) {
  return std::abs(a.row - b.row) + std::abs(a.col - b.col);
}

}  // namespace

Chain Hunter::Act(const View& view) {
  map_.Observe(view);
  NoteSightings(view);
  if (const std::optional<Chain> chain = ShootAndDodge(view)) return *chain;
  if (const std::optional<Chain> chain = StepInAndShoot(view)) return *chain;
  return Prowl(view);
}

void Hunter::NoteSightings(const View& view) {
  std::erase_if(sightings_,
                [&](const Sighting& old) { return view.tick - old.tick > kTrailTicks; });
  ForEachSeen(view, map_.here(), [&](Position cell, char letter) {
    if (letter != kPlayer) return;
    // Players have no names, so one that could have walked here is taken to be the same.
    std::erase_if(sightings_, [&](const Sighting& old) {
      return StepsBetween(old.cell, cell) <= static_cast<int>(view.tick - old.tick);
    });
    sightings_.push_back({cell, view.tick});
  });
}

std::optional<Chain> Hunter::ShootAndDodge(const View& view) const {
  for (const Direction way : {LeftOf(view.facing), RightOf(view.facing), view.facing}) {
    const size_t gap = LineOfSight(view, way).find(kPlayer);
    if (gap == absl::string_view::npos) continue;
    const std::optional<Attack> attack = BestAttack(rules_, view.bag, gap + 1, Droplets::kSpend);
    if (!attack || !attack->slot) continue;
    Plan plan(view, rules_);
    plan.Strike(way, *attack);
    for (const Direction dodge : {LeftOf(way), RightOf(way)}) {
      if (!IsSafeStep(view, dodge)) continue;
      plan.Walk(dodge);
      break;
    }
    // Facing the same way again keeps the target in a side lane.
    return plan.Face(way).ToChain();
  }
  return std::nullopt;
}

std::optional<Chain> Hunter::StepInAndShoot(const View& view) const {
  for (const Direction side : {LeftOf(view.facing), RightOf(view.facing)}) {
    const size_t distance = (side == LeftOf(view.facing) ? view.left : view.right).find(kPlayer);
    if (distance == absl::string_view::npos || !IsSafeStep(view, side)) continue;
    const std::optional<Attack> attack = BestAttack(rules_, view.bag, distance, Droplets::kSpend);
    if (!attack || !attack->slot) continue;
    return Plan(view, rules_).Walk(side).Strike(view.facing, *attack).ToChain();
  }
  return std::nullopt;
}

// Moves as the gatherer does, and fires from whichever end of the step promises more.
Chain Hunter::Prowl(const View& view) {
  const Attack gun = BestAttack(rules_, view.bag, 0, Droplets::kKeep).value();
  const Route route = navigator_.Find(
      map_, view, [&](Position cell) { return WorthOf(cell, view.tick, gun.slot.has_value()); });
  const Stride stride = StrideAlong(route, map_, view, rules_.sight);
  const Position next = stride.walk ? map_.here().Towards(*stride.walk) : map_.here();
  const Aim before = BestAim(map_.here(), gun.weapon.range, view.tick);
  const Aim after = BestAim(next, gun.weapon.range, view.tick);

  Plan plan(view, rules_);
  const bool fires = rules_.max_steps >= kStepsToFireBlind;
  if (fires && before.chance > after.chance) plan.Strike(before.way, gun);
  if (stride.walk) plan.Walk(*stride.walk);
  if (fires && before.chance <= after.chance) plan.Strike(after.way, gun);
  return plan.Face(stride.look).ToChain();
}

// Packs and arms come before flags, since whoever takes a flag carries it for the hunter.
float Hunter::WorthOf(Position cell, TickNumber tick, bool armed) const {
  const MapMemory::Cell& memory = map_.at(cell);
  switch (memory.letter) {
    case kPack:
    case kAwp:
    case kArmor:
      return 1;
    case kAk47:
    case kDroplet:
    case kSophon:
    case kMedkit:
      return 0.6F;
    case kUsp:
      return armed ? 0 : 1;
    case kFlag:
      return 0.3F;
    case kUnseen:
      return 0.1F;
    default:
      break;
  }
  if (memory.doomed) return 0;
  return 0.02F * std::min(tick - memory.seen_tick, kStaleTicks) / kStaleTicks;
}

Hunter::Aim Hunter::BestAim(Position from, int range, TickNumber tick) const {
  constexpr int kFarthestAim = 16;
  Aim best;
  for (const Direction way : kDirections) {
    float chance = 0;
    for (int distance = 1; distance <= std::min(range, kFarthestAim); ++distance) {
      const Position cell = from.Towards(way, distance);
      const MapMemory::Cell& memory = map_.at(cell);
      if (memory.letter == kVoid) break;
      if (!IsWalkable(memory.letter)) continue;
      // Anyone might be on ground that is out of sight.
      chance += 0.001F * std::min(tick - memory.seen_tick, 10U);
      // Someone who was seen is somewhere in a diamond that grows a step a tick.
      for (const Sighting& sighting : sightings_) {
        const int radius = tick - sighting.tick + 1;
        if (StepsBetween(sighting.cell, cell) <= radius) chance += 0.5F / (radius * (radius + 1));
      }
    }
    if (chance > best.chance) best = {way, chance};
  }
  return best;
}

}  // namespace darkforest::bots
