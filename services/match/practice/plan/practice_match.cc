#include "services/match/practice/plan/practice_match.h"

#include <string>

namespace darkforest {

PracticeMatch::PracticeMatch(const PracticePlan& plan, const Bytes32& seed)
    : match_(plan.setup, seed) {
  SeatHouseBots(plan, seed);
}

void PracticeMatch::Restart(const PracticePlan& plan, const Bytes32& seed) {
  match_.Restart(plan.setup, seed);
  SeatHouseBots(plan, seed);
}

void PracticeMatch::SeatHouseBots(const PracticePlan& plan, const Bytes32& seed) {
  house_bots_.clear();
  uint32_t seat = plan.own_seats;
  for (const std::string& name : plan.house_bots) {
    house_bots_.push_back(*MakeHouseBot(name, plan.setup.rules(), seed, SeatNumber(seat++)));
  }
}

void PracticeMatch::AddHouseMoves(std::vector<Move>& moves) {
  uint32_t number = match_.seats() - house_bots_.size();
  for (const std::unique_ptr<HouseBot>& bot : house_bots_) {
    const SeatNumber seat(number++);
    if (match_.alive(seat)) moves.push_back({seat, bot->Act(match_.ViewOf(seat))});
  }
}

}  // namespace darkforest
