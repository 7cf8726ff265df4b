#pragma once

#include <cstdint>
#include <optional>

#include "darkforest/v1/settings.pb.h"

namespace darkforest {

// The letters of a view, besides the terrain's in common/game/map.h.
inline constexpr char kSelf = 'X';
inline constexpr char kPlayer = 'E';
inline constexpr char kFlag = 'F';
inline constexpr char kUsp = 'U';
inline constexpr char kAk47 = 'K';
inline constexpr char kAwp = 'A';
inline constexpr char kDroplet = 'D';
inline constexpr char kArmor = 'R';
inline constexpr char kMedkit = 'B';
inline constexpr char kSophon = 'S';
inline constexpr char kMine = 'M';
inline constexpr char kFoil = 'V';
inline constexpr char kPack = 'P';

struct Weapon {
  int damage = 0;
  int range = 0;
};

// The numbers that a match is played by. They tell nothing of the map, so a bot may have them.
struct MatchRules {
  // `settings` must be complete, as a server sends them.
  explicit MatchRules(const v1::MatchSettings& settings);

  // What firing the item with this letter does, if it is a weapon.
  std::optional<Weapon> WeaponOf(char letter) const {
    switch (letter) {
      case kUsp:
        return usp;
      case kAk47:
        return ak47;
      case kAwp:
        return awp;
      case kDroplet:
        return droplet;
      default:
        return std::nullopt;
    }
  }

  uint32_t ticks;
  uint32_t max_steps;
  // Whether chains run in an order drawn from the seed, rather than as they arrived.
  bool shuffled;

  // What a player starts with.
  int hp;
  int armor;
  int sight;
  Weapon punch;

  Weapon usp;
  Weapon ak47;
  Weapon awp;
  Weapon droplet;
  uint32_t flag_count;
  uint32_t flag_points;
  int armor_amount;
  int medkit_amount;
  int sophon_sight;
  uint32_t foil_period;
};

}  // namespace darkforest
