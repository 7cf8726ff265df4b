#include "services/match/engine/match_rules.h"

namespace darkforest {
namespace {

Weapon WeaponFrom(const v1::WeaponSettings& settings) {
  return {static_cast<int>(settings.damage()), static_cast<int>(settings.range())};
}

}  // namespace

MatchRules::MatchRules(const v1::MatchSettings& settings)
    : ticks(settings.ticks()),
      max_steps(settings.max_steps()),
      shuffled(settings.order() == v1::ORDER_SHUFFLED || settings.lockstep()),
      hp(settings.player().hp()),
      armor(settings.player().armor()),
      sight(settings.player().sight()),
      punch{static_cast<int>(settings.player().punch_damage()),
            static_cast<int>(settings.player().punch_range())},
      usp(WeaponFrom(settings.items().usp())),
      ak47(WeaponFrom(settings.items().ak47())),
      awp(WeaponFrom(settings.items().awp())),
      droplet(WeaponFrom(settings.items().droplet())),
      flag_count(settings.items().flag().count()),
      flag_points(settings.items().flag().points()),
      armor_amount(settings.items().armor().amount()),
      medkit_amount(settings.items().medkit().amount()),
      sophon_sight(settings.items().sophon().sight()),
      foil_period(settings.items().foil().period()) {}

}  // namespace darkforest
