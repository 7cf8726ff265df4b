#include "services/match/bots/simple_bots.h"

#include "services/match/bots/tactics.h"

namespace darkforest::bots {
namespace {

// The first step towards the nearest item that lies on or beside the clear way ahead.
std::optional<Direction> StepTowardsItem(const View& view) {
  if (IsItem(view.left[0])) return LeftOf(view.facing);
  if (IsItem(view.right[0])) return RightOf(view.facing);
  for (size_t i = 1; i < view.center.size() && IsWalkable(view.center[i]); ++i) {
    if (IsItem(view.center[i]) || (i < view.left.size() && IsItem(view.left[i])) ||
        (i < view.right.size() && IsItem(view.right[i]))) {
      return view.facing;
    }
  }
  return std::nullopt;
}

}  // namespace

Chain Wanderer::Act(const View& view) {
  std::optional<Direction> way = StepTowardsItem(view);
  if (!way) way = RandomStep(view);
  Plan plan(view, rules_);
  return (way ? plan.Walk(*way) : plan.Face(Behind(view.facing))).ToChain();
}

// Going on is likelier than turning, or the walk would hardly leave its first cell.
std::optional<Direction> Wanderer::RandomStep(const View& view) {
  const Direction ahead = view.facing;
  const uint32_t on = 3 * IsSafeStep(view, ahead);
  const uint32_t left = IsWalkable(view.left[0]);
  const uint32_t count = on + left + IsWalkable(view.right[0]);
  if (count == 0) return std::nullopt;
  const uint32_t draw = random_.Below(count);
  // Left is three turns to the right. A branch here could not be predicted.
  return kDirections[(IndexOf(ahead) + 3 * (draw >= on) + 2 * (draw >= on + left)) % 4];
}

Chain Gunner::Act(const View& view) {
  for (const Direction way : {view.facing, LeftOf(view.facing), RightOf(view.facing)}) {
    const size_t gap = LineOfSight(view, way).find(kPlayer);
    if (gap == absl::string_view::npos) continue;
    if (const auto attack = BestAttack(rules(), view.bag, gap + 1, Droplets::kSpend)) {
      return Plan(view, rules()).Strike(way, *attack).ToChain();
    }
  }
  return Wanderer::Act(view);
}

}  // namespace darkforest::bots
