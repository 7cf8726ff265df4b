#include "services/registry/rules/seating.h"

#include <algorithm>
#include <utility>

namespace darkforest::registry {
namespace {

// Takes out whoever has met other players for the most rounds running.
PlayerNumber TakeOddOneOut(const Season& season, std::vector<PlayerNumber>& players,
                           Random& entropy) {
  entropy.Shuffle(players);
  const auto odd = std::ranges::max_element(players, {}, [&season](PlayerNumber player) {
    const Career& career = season.results().CareerOf(player);
    return career.last_round_in_company == season.facts().rounds() ? career.rounds_in_company : 0;
  });
  const PlayerNumber player = *odd;
  players.erase(odd);
  return player;
}

Groups GroupsByRating(const Season& season, const std::vector<PlayerNumber>& players,
                      Random& entropy) {
  std::vector<uint32_t> numbers(players.size());
  std::ranges::transform(players, numbers.begin(), &PlayerNumber::value);
  Groups groups;
  for (const std::vector<uint32_t>& group : season.results().ratings().SeatByRating(
           numbers, season.settings().matches().max_seats(), entropy)) {
    groups.emplace_back(group.begin(), group.end());
  }
  return groups;
}

}  // namespace

Groups DrawGroups(std::vector<PlayerNumber> players, uint32_t max_seats, Random& entropy) {
  entropy.Shuffle(players);
  Groups groups((players.size() + max_seats - 1) / max_seats);
  for (size_t i = 0; i < players.size(); ++i) groups[i % groups.size()].push_back(players[i]);
  return groups;
}

Groups SeatRound(const Season& season, std::vector<PlayerNumber> waiting, Random& entropy) {
  const v1::MatchSettings& settings = season.settings().matches();
  // With more seats than two, an even split leaves nobody alone.
  const bool has_odd_one =
      season.rules_version() >= 2 && settings.max_seats() == 2 && waiting.size() % 2 == 1;
  const PlayerNumber odd = has_odd_one ? TakeOddOneOut(season, waiting, entropy) : kNobody;
  Groups groups = settings.seating() == v1::SEATING_BY_RATING
                      ? GroupsByRating(season, waiting, entropy)
                      : DrawGroups(std::move(waiting), settings.max_seats(), entropy);
  if (has_odd_one && (settings.fill_to() > 1 || settings.min_players() == 1)) {
    groups.push_back({odd});
  }
  return groups;
}

}  // namespace darkforest::registry
