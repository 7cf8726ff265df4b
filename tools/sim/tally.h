#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/numeric/int128.h"
#include "darkforest/v1/analysis.pb.h"
#include "darkforest/v1/game.pb.h"
#include "tools/sim/simulated_match.h"

namespace darkforest {

// Adds up how one program behaved, in any number of seats and matches.
class ConductTally {
 public:
  void Add(const SimulatedMatch& match, int seat);
  v1::ProgramReport Report() const;

 private:
  v1::ProgramReport counts_;
  // How many answers took each number of microseconds.
  absl::btree_map<uint32_t, uint64_t> think_times_;
  uint64_t timed_ = 0;
};

v1::SimMatch ReportOnMatch(const SimulatedMatch& match);

// Adds up the results of matches by bot, however they were played. It counts in whole numbers, so
// the order in which matches are added makes no difference.
class Tally {
 public:
  // `lineup` names the bot in each seat of every match. Seats of one name are counted together.
  explicit Tally(const std::vector<std::string>& lineup);

  // `result` has the lineup's seats.
  void Add(const v1::MatchResult& result);
  // The same, and also counts how its programs behaved.
  void Add(const SimulatedMatch& match);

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
    std::optional<ConductTally> conduct;
  };

  v1::BotReport ReportOn(const Totals& bot) const;

  std::vector<Totals> bots_;
  uint32_t matches_ = 0;
};

}  // namespace darkforest
