#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace darkforest {

// How likely it is that one player would pick up another's packs as often as they did, if the other
// favoured nobody. Each pack that was picked up could have gone to anyone else in its match, in
// proportion to how good they are at getting the packs of other givers. So neither a strong taker
// nor a weak giver stands out. Players are given by number, and all house bots are player 0.
class PackOdds {
 public:
  struct Odds {
    // How many of the giver's packs chance would give the taker, on average.
    double expected = 0;
    // The probability of as many as they got, or more.
    double chance = 1;
  };

  // Counts a pack that was picked up. `rivals` has every seat of its match but the giver's.
  void Add(uint32_t giver, uint32_t taker, std::vector<uint32_t> rivals);

  // The giver must have given a pack.
  Odds Of(uint32_t giver, uint32_t taker) const;

 private:
  struct Pack {
    uint32_t taker;
    std::vector<uint32_t> rivals;
  };
  // The packs that a player took, and those that an even split would have given them.
  struct Haul {
    double taken = 0;
    double even_share = 0;
  };
  struct Giver {
    std::vector<Pack> packs;
    absl::flat_hash_map<uint32_t, Haul> hauls;
  };

  double StrengthAgainstOthers(const Giver& giver, uint32_t player) const;

  absl::flat_hash_map<uint32_t, Giver> givers_;
  absl::flat_hash_map<uint32_t, Haul> hauls_;
};

}  // namespace darkforest
