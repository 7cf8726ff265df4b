#pragma once

#include "services/match/bots/house_bot.h"
#include "services/match/bots/map_memory.h"
#include "services/match/bots/navigator.h"

namespace darkforest::bots {

// The first lesson: remember what you have seen. It never attacks, and beats a random walk by
//  1. drawing a map as it goes (MapMemory),
//  2. taking the shortest path to the nearest flag or unseen cell (Navigator),
//  3. ending each chain with a turn, since looking is free, and
//  4. hiding once nothing is left to find, since only survivors score.
class Gatherer : public HouseBot {
 public:
  explicit Gatherer(const MatchRules& rules) : rules_(rules) {}

  Chain Act(const View& view) override;

 private:
  MatchRules rules_;
  MapMemory map_;
  Navigator navigator_;
};

}  // namespace darkforest::bots
