#pragma once

#include <memory>
#include <vector>

#include "common/base/bytes.h"
#include "services/match/bots/house_bot.h"
#include "services/match/engine/match.h"
#include "services/match/practice/plan/practice_plan.h"

namespace darkforest {

// One match of a plan, with its house bots. The Practice stream and the Python extension both play
// these, so a seed means the same in each.
class PracticeMatch {
 public:
  PracticeMatch(const PracticePlan& plan, const Bytes32& seed);

  // Begins another match. `plan` must be the one that it was made with.
  void Restart(const PracticePlan& plan, const Bytes32& seed);

  // Plays a tick. `moves` are those of the player's own living seats, in seat order, and the house
  // bots' are added to them.
  void Step(std::vector<Move>& moves) {
    if (!house_bots_.empty()) AddHouseMoves(moves);
    match_.Step({}, moves);
  }

  const Match& match() const { return match_; }

 private:
  void SeatHouseBots(const PracticePlan& plan, const Bytes32& seed);
  void AddHouseMoves(std::vector<Move>& moves);

  std::vector<std::unique_ptr<HouseBot>> house_bots_;
  Match match_;
};

}  // namespace darkforest
