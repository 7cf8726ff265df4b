#include "services/match/bots/tactics.h"

namespace darkforest::bots {

std::optional<Attack> BestAttack(const MatchRules& rules, absl::string_view bag, int distance,
                                 Droplets droplets) {
  std::optional<Attack> best;
  const auto consider = [&](const Attack& attack) {
    if (attack.weapon.range < distance) return;
    if (!best || attack.weapon.damage > best->weapon.damage) best = attack;
  };
  consider({rules.punch, std::nullopt});
  for (const char letter : {kUsp, kAk47, kAwp, kDroplet}) {
    if (letter == kDroplet && droplets == Droplets::kKeep) continue;
    const size_t slot = bag.find(letter);
    if (slot != absl::string_view::npos) consider({*rules.WeaponOf(letter), slot});
  }
  return best;
}

}  // namespace darkforest::bots
