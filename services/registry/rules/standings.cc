#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "common/core/names.h"
#include "services/registry/rules/page.h"
#include "services/registry/rules/views.h"

namespace darkforest::registry {
namespace {

struct TableLine {
  // From 0.
  size_t place;
  PlayerNumber player;
};

// A table of standings: two lists that are both sorted by `key`, merged as they are read, with the
// winner, if there is one, moved to the top.
template <typename Key>
class Table {
 public:
  Table(const RankedList& first, const RankedList& second, Key key, PlayerNumber winner)
      : first_(first), second_(second), key_(key), winner_(winner) {}

  size_t size() const { return first_.size() + second_.size(); }

  std::vector<TableLine> Lines(const Page& page) const {
    std::vector<TableLine> lines;
    if (page.position >= size()) return lines;
    size_t from = page.position;
    if (winner_ != 0 && from == 0) lines.push_back({0, winner_});
    if (winner_ != 0 && from > 0 && from <= CountBefore(winner_)) --from;

    const auto places = std::views::iota(size_t{0}, first_.size());
    size_t in_first = std::ranges::partition_point(
                          places, [&](size_t place) { return CountBefore(first_[place]) < from; }) -
                      places.begin();
    size_t in_second = from - in_first;
    while (lines.size() < page.size && in_first + in_second < size()) {
      const bool first_is_next =
          in_second == second_.size() ||
          (in_first < first_.size() && key_(first_[in_first]) < key_(second_[in_second]));
      const PlayerNumber player = first_is_next ? first_[in_first++] : second_[in_second++];
      if (player != winner_) lines.push_back({page.position + lines.size(), player});
    }
    return lines;
  }

  // A page of the lines of `players`, who are all in the table.
  std::vector<TableLine> LinesOf(const std::vector<PlayerNumber>& players, const Page& page) const {
    std::vector<TableLine> lines;
    if (page.position >= players.size()) return lines;
    std::vector<std::tuple<bool, decltype(key_(0)), PlayerNumber>> order;
    order.reserve(players.size());
    for (const PlayerNumber player : players) {
      order.emplace_back(player != winner_, key_(player), player);
    }
    const auto begin = order.begin() + page.position;
    const auto end = begin + std::min<size_t>(page.size, order.end() - begin);
    std::ranges::nth_element(order, begin);
    std::partial_sort(begin, end, order.end());
    for (const auto& [is_not_winner, key, player] : std::ranges::subrange(begin, end)) {
      lines.push_back({PlaceOf(player), player});
    }
    return lines;
  }

 private:
  size_t CountBefore(PlayerNumber player) const {
    return first_.CountBefore(player, key_) + second_.CountBefore(player, key_);
  }

  size_t PlaceOf(PlayerNumber player) const {
    if (player == winner_) return 0;
    return CountBefore(player) + (winner_ != 0 && key_(player) < key_(winner_) ? 1 : 0);
  }

  const RankedList& first_;
  const RankedList& second_;
  const Key key_;
  const PlayerNumber winner_;
};

v1::Ranking RankingFor(const Season& season, v1::Ranking wanted) {
  if (wanted == v1::RANKING_POINTS || wanted == v1::RANKING_SURVIVAL) return wanted;
  return season.has_check_ins() ? v1::RANKING_SURVIVAL : v1::RANKING_POINTS;
}

}  // namespace

absl::StatusOr<v1::ListStandingsResponse> ListStandings(const Season& season,
                                                        const v1::ListStandingsRequest& request,
                                                        absl::Time now) {
  DF_ASSIGN_OR_RETURN(const Page page, ReadPage(request.page_size(), request.page_token()));
  const Roster& roster = season.roster();
  v1::ListStandingsResponse response;
  response.set_ranking(RankingFor(season, request.ranking()));
  const bool by_points = response.ranking() == v1::RANKING_POINTS;
  if (by_points && !season.settings().matches().enabled() && season.matches().empty()) {
    return response;
  }

  const auto read = [&](const auto& table) {
    if (NameKey(request.search()).empty()) {
      response.set_total(table.size());
      return table.Lines(page);
    }
    std::vector<PlayerNumber> found = roster.Search(request.search());
    if (by_points) std::erase_if(found, [&](PlayerNumber player) { return roster[player].banned; });
    response.set_total(found.size());
    return table.LinesOf(found, page);
  };
  const std::vector<TableLine> lines =
      by_points
          ? read(Table(roster.by_points(), RankedList(), roster.PointsKey(), 0))
          : read(Table(roster.active(), roster.out(), roster.SurvivalKey(SurvivalTime(season, now)),
                       season.facts().winner()));

  for (const TableLine& line : lines) {
    v1::Standing& standing = *response.add_standings();
    standing.set_rank(line.place + 1);
    *standing.mutable_player() = DescribePlayer(season, line.player, now);
  }
  if (const size_t next = page.position + lines.size(); next < response.total()) {
    response.set_next_page_token(absl::StrCat(next));
  }
  return response;
}

}  // namespace darkforest::registry
