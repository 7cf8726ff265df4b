#pragma once

#include <optional>
#include <vector>

#include "services/match/bots/house_bot.h"
#include "services/match/bots/map_memory.h"
#include "services/match/bots/navigator.h"
#include "services/match/bots/tactics.h"

namespace darkforest::bots {

// The second lesson: let the others gather, then take their packs. To the gatherer's map and paths
// it adds what a chain makes possible:
//  1. Shoot, then dodge. A chain runs whole, so it fires and is out of the line before an answer.
//  2. Step in, then shoot. A player in a side lane is one step from being in line, and unwarned.
//  3. Fire blind. Shots pass through trees and guns never run out, so every chain has a shot in it.
class Hunter : public HouseBot {
 public:
  explicit Hunter(const MatchRules& rules) : rules_(rules) {}

  Chain Act(const View& view) override;

 private:
  // Where a player was seen.
  struct Sighting {
    Position cell;
    TickNumber tick;
  };

  // A blind shot, and roughly how likely it is to hit.
  struct Aim {
    Direction way = Direction::kUp;
    float chance = 0;
  };

  void NoteSightings(const View& view);
  std::optional<Chain> ShootAndDodge(const View& view) const;
  std::optional<Chain> StepInAndShoot(const View& view) const;
  Chain Prowl(const View& view);
  float WorthOf(Position cell, TickNumber tick, bool armed) const;
  Aim BestAim(Position from, int range, TickNumber tick) const;

  MatchRules rules_;
  MapMemory map_;
  Navigator navigator_;
  // The recent ones, oldest first.
  std::vector<Sighting> sightings_;
};

}  // namespace darkforest::bots
