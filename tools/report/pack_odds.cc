#include "tools/report/pack_odds.h"

#include <algorithm>
#include <utility>

namespace darkforest {
namespace {

// The probability that at least `count` of these independent events happen.
double ChanceOfAtLeast(size_t count, const std::vector<double>& probabilities) {
  std::vector<double> at_least(count + 1, 0.0);
  at_least[0] = 1;
  for (const double probability : probabilities) {
    for (size_t i = count; i > 0; --i) at_least[i] += probability * (at_least[i - 1] - at_least[i]);
  }
  return at_least[count];
}

}  // namespace

void PackOdds::Add(uint32_t giver, uint32_t taker, std::vector<uint32_t> rivals) {
  Giver& record = givers_[giver];
  for (auto* hauls : {&hauls_, &record.hauls}) {
    (*hauls)[taker].taken += 1;
    for (const uint32_t rival : rivals) (*hauls)[rival].even_share += 1.0 / rivals.size();
  }
  record.packs.push_back({taker, std::move(rivals)});
}

PackOdds::Odds PackOdds::Of(uint32_t giver, uint32_t taker) const {
  const Giver& record = givers_.at(giver);
  Odds odds;
  std::vector<double> probabilities;
  size_t taken = 0;
  for (const Pack& pack : record.packs) {
    if (std::ranges::count(pack.rivals, taker) == 0) continue;
    double field = 0;
    for (const uint32_t rival : pack.rivals) field += StrengthAgainstOthers(record, rival);
    probabilities.push_back(StrengthAgainstOthers(record, taker) / field);
    odds.expected += probabilities.back();
    if (pack.taker == taker) ++taken;
  }
  odds.chance = ChanceOfAtLeast(taken, probabilities);
  return odds;
}

// The giver's own packs are left out, or feeding would pass for strength. One pack is added to each
// side, so that a player of whom little is known counts as average.
double PackOdds::StrengthAgainstOthers(const Giver& giver, uint32_t player) const {
  const Haul& all = hauls_.at(player);
  const Haul& from_giver = giver.hauls.at(player);
  return (all.taken - from_giver.taken + 1) / (all.even_share - from_giver.even_share + 1);
}

}  // namespace darkforest
