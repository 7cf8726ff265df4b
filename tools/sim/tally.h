#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/numeric/int128.h"
#include "darkforest/v1/analysis.pb.h"
#include "darkforest/v1/game.pb.h"

namespace darkforest {

// Adds up the results of matches by bot, however they were played. It counts in whole numbers, so
// the order in which matches are added makes no difference.
class Tally {
 public:
  // `lineup` names the bot in each seat of every match. Seats of one name are counted together.
  explicit Tally(const std::vector<std::string>& lineup);

  // `result` has the lineup's seats.
  void Add(const v1::MatchResult& result);

  // All but the seed. There must have been a match.
  v1::SimReport Report() const;

 private:
  struct Totals {
    std::string name;
    std::vector<int> seats;
    // Of each match's points over all the bot's seats. Those seats compete for the same flags, so
    // it is matches that are independent samples, not seats.
    absl::uint128 points = 0;
    absl::uint128 squared_points = 0;
    uint64_t kills = 0;
    // By cause, with survivors under the unspecified one.
    std::array<uint64_t, v1::DeathCause_ARRAYSIZE> endings{};
  };

  v1::BotReport ReportOn(const Totals& bot) const;

  std::vector<Totals> bots_;
  uint32_t matches_ = 0;
};

}  // namespace darkforest
