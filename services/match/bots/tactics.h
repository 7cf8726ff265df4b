#pragma once

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "common/game/map.h"
#include "services/match/engine/chain.h"
#include "services/match/engine/match_rules.h"
#include "services/match/engine/view.h"

// The first things that any bot needs: reading lanes, choosing a weapon and writing a chain.
namespace darkforest::bots {

// Whether a walk onto this letter succeeds and, as far as can be seen, is survived.
constexpr bool IsWalkable(char letter) {
  return letter != kTree && letter != kWater && letter != kVoid && letter != kMine &&
         letter != kPlayer;
}

constexpr bool IsItem(char letter) {
  return IsWalkable(letter) && letter != kGround && letter != kSelf;
}

// What the view shows in a straight line from the player, starting with the next cell: a lane
// ahead, one cell to each side, and nothing behind.
inline absl::string_view LineOfSight(const View& view, Direction way) {
  if (way == view.facing) return view.center.substr(1);
  if (way == LeftOf(view.facing)) return view.left.substr(0, 1);
  if (way == RightOf(view.facing)) return view.right.substr(0, 1);
  return {};
}

// Whether the next cell that way can be seen to be walkable. A bot that takes no other step never
// drowns, however wrong its idea of the map.
inline bool IsSafeStep(const View& view, Direction way) {
  const absl::string_view line = LineOfSight(view, way);
  return !line.empty() && IsWalkable(line[0]);
}

struct Attack {
  Weapon weapon;
  // None for a punch.
  std::optional<uint32_t> slot;
};

enum class Droplets { kKeep, kSpend };

// The most damaging attack that reaches `distance` cells, if any does.
std::optional<Attack> BestAttack(const MatchRules& rules, absl::string_view bag, int distance,
                                 Droplets droplets);

// Writes a chain from what a bot means to do. It turns only when it has to, and if the rules allow
// too few steps it leaves out the last.
class Plan {
 public:
  Plan(const View& view, const MatchRules& rules)
      : facing_(view.facing), max_steps_(rules.max_steps) {}

  Plan& Face(Direction way) {
    if (way != facing_ && HasRoom()) chain_.Turn(way);
    facing_ = way;
    return *this;
  }

  Plan& Walk(Direction way) {
    if (Face(way).HasRoom()) chain_.Walk();
    return *this;
  }

  Plan& Strike(Direction way, const Attack& attack) {
    if (Face(way).HasRoom()) attack.slot ? chain_.Fire(*attack.slot) : chain_.Punch();
    return *this;
  }

  // Doing nothing is said with a turn, because a lockstep tick waits for every answer.
  Chain ToChain() const { return chain_.empty() ? Chain().Turn(facing_) : chain_; }

 private:
  bool HasRoom() const { return chain_.size() < max_steps_; }

  Chain chain_;
  Direction facing_;
  uint32_t max_steps_;
};

}  // namespace darkforest::bots
