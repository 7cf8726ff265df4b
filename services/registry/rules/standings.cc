#include <algorithm>
#include <limits>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "common/game/names.h"
#include "services/registry/rules/fingerprint.h"
#include "services/registry/rules/page.h"
#include "services/registry/rules/refusals.h"
#include "services/registry/rules/standings_history.h"
#include "services/registry/rules/views.h"

namespace darkforest::registry {
namespace {

struct TableLine {
  // From 0.
  size_t place;
  PlayerNumber player;
};

std::vector<const RankedList*> ListsFor(const Roster& roster, v1::Ranking ranking) {
  if (ranking == v1::RANKING_SURVIVAL) return {&roster.active(), &roster.out()};
  return {ranking == v1::RANKING_RATING ? &roster.by_rating() : &roster.by_points()};
}

// A table of standings as it was at the start of a walk. It is read from the roster's sorted lists,
// with the players who have changed since then taken out and put back where they were. The winner
// is moved to the top in the same way.
class StandingsTable {
 public:
  using Key = Roster::SortKey;

  StandingsTable(const Season& season, v1::Ranking ranking, Instant time, EarlierScores changed)
      : roster_(season.roster()),
        ranking_(ranking),
        shows_banned_(by_survival() && season.rules_version() < 2),
        time_(time),
        winner_(by_survival() ? season.winner() : kNobody),
        lists_(ListsFor(roster_, ranking)),
        changed_(std::move(changed)) {
    if (winner_ != kNobody) changed_.try_emplace(winner_, Score::Of(roster_[winner_]));
    // The lists by survival hold banned players too, who are taken out and not put back.
    if (by_survival() && !shows_banned_) {
      for (const PlayerNumber player : roster_.banned()) {
        changed_.try_emplace(player, Score::Of(roster_[player]));
      }
    }
    for (const auto& [player, score] : changed_) {
      if (by_survival() || !roster_[player].banned) taken_out_.push_back(KeyNow(player));
      if (const std::optional<Key> key = KeyThen(player)) put_back_.push_back(*key);
    }
    std::ranges::sort(taken_out_);
    std::ranges::sort(put_back_);
  }

  size_t size() const {
    size_t size = put_back_.size();
    for (const RankedList* list : lists_) size += list->size();
    return size - taken_out_.size();
  }

  std::vector<TableLine> Lines(const Page& page) const {
    const auto is_earlier = [&](const Key& key) { return CountBefore(key) < page.position; };
    // Each list offers a page's worth, and the best of them all make the page.
    const auto first = std::ranges::partition_point(put_back_, is_earlier);
    std::vector<Key> keys(first, first + std::min<size_t>(page.size, put_back_.end() - first));
    for (const RankedList* list : lists_) {
      const auto places = std::views::iota(size_t{0}, list->size());
      const auto from = std::ranges::partition_point(
          places, [&](size_t place) { return is_earlier(KeyNow((*list)[place])); });
      const size_t offered = keys.size();
      list->VisitFrom(from - places.begin(), [&](PlayerNumber player) {
        if (!changed_.contains(player)) keys.push_back(KeyNow(player));
        return keys.size() < offered + page.size;
      });
    }
    std::ranges::sort(keys);
    std::vector<TableLine> lines(std::min<size_t>(page.size, keys.size()));
    for (size_t i = 0; i < lines.size(); ++i) {
      lines[i] = {page.position + i, std::get<PlayerNumber>(keys[i])};
    }
    return lines;
  }

  // From 1, and 0 for a player who is not in the table.
  size_t RankOf(PlayerNumber player) const {
    const std::optional<Key> key = KeyThen(player);
    return key ? CountBefore(*key) + 1 : 0;
  }

  // The keys of those of `players` who are in the table.
  std::vector<Key> KeysOf(const std::vector<PlayerNumber>& players) const {
    std::vector<Key> keys;
    keys.reserve(players.size());
    for (const PlayerNumber player : players) {
      if (const std::optional<Key> key = KeyThen(player)) keys.push_back(*key);
    }
    return keys;
  }

  // A page of only the lines that have these keys.
  std::vector<TableLine> LinesOf(std::vector<Key> keys, const Page& page) const {
    std::vector<TableLine> lines;
    if (page.position >= keys.size()) return lines;
    const auto begin = keys.begin() + page.position;
    const auto end = begin + std::min<size_t>(page.size, keys.end() - begin);
    std::ranges::nth_element(keys, begin);
    std::partial_sort(begin, end, keys.end());
    for (const Key& key : std::ranges::subrange(begin, end)) {
      lines.push_back({CountBefore(key), std::get<PlayerNumber>(key)});
    }
    return lines;
  }

  // Gives a player who is in the table the score that their place is for.
  void ShowScoreThen(v1::Player& view) const {
    const auto earlier = changed_.find(PlayerNumber(view.number()));
    const Player& now = roster_[PlayerNumber(view.number())];
    const Player then = earlier == changed_.end() ? now : earlier->second->AppliedTo(now);
    view.set_points(then.points);
    ShowRating(then.rating, view);
    view.set_survived_seconds(roster_.Survived(then, time_));
    view.set_active(then.active());
    view.set_out_at(then.out_at.value());
    view.set_out_cause(then.out_cause);
    view.set_banned(then.banned != 0);
  }

 private:
  bool by_survival() const { return ranking_ == v1::RANKING_SURVIVAL; }
  bool IsListed(uint32_t banned) const { return shows_banned_ || banned == 0; }

  Key KeyOf(PlayerNumber player, const Player& record) const {
    if (by_survival()) return roster_.SurvivalKeyOf(player, record, time_);
    return ranking_ == v1::RANKING_RATING ? Roster::RatingKeyOf(player, record)
                                          : Roster::PointsKeyOf(player, record);
  }
  Key KeyNow(PlayerNumber player) const { return KeyOf(player, roster_[player]); }

  // Nothing for a player who is not in the table.
  std::optional<Key> KeyThen(PlayerNumber player) const {
    if (player == winner_) return Key(std::numeric_limits<int64_t>::min(), 0, player);
    const auto earlier = changed_.find(player);
    if (earlier == changed_.end()) {
      return IsListed(roster_[player].banned) ? std::optional(KeyNow(player)) : std::nullopt;
    }
    const std::optional<Score>& score = earlier->second;
    if (!score || !IsListed(score->banned)) return std::nullopt;
    return KeyOf(player, score->AppliedTo(roster_[player]));
  }

  size_t CountBefore(const Key& key) const {
    size_t count = std::ranges::lower_bound(put_back_, key) - put_back_.begin();
    for (const RankedList* list : lists_) {
      count += list->CountBefore(key, [this](PlayerNumber player) { return KeyNow(player); });
    }
    return count - (std::ranges::lower_bound(taken_out_, key) - taken_out_.begin());
  }

  const Roster& roster_;
  const v1::Ranking ranking_;
  const bool shows_banned_;
  const Instant time_;
  const PlayerNumber winner_;
  const std::vector<const RankedList*> lists_;
  EarlierScores changed_;
  // Both sorted.
  std::vector<Key> taken_out_;
  std::vector<Key> put_back_;
};

absl::StatusOr<v1::Ranking> RankingFor(const Season& season, v1::Ranking wanted) {
  if (wanted == v1::RANKING_POINTS || wanted == v1::RANKING_SURVIVAL) return wanted;
  if (wanted == v1::RANKING_RATING && !season.is_rated()) {
    return NotNow("not_rated", "this season has no ratings; ask for its own ranking");
  }
  return OwnRanking(season.settings());
}

}  // namespace

v1::Ranking OwnRanking(const v1::SeasonSettings& settings) {
  if (settings.mode() != v1::MODE_ARENA_ONLY) return v1::RANKING_SURVIVAL;
  return settings.ranking() == v1::RANK_BY_RATING ? v1::RANKING_RATING : v1::RANKING_POINTS;
}

Place PlaceOf(const Season& season, PlayerNumber player, absl::Time now) {
  const StandingsTable table(season, OwnRanking(season.settings()), SurvivalTime(season, now), {});
  return {static_cast<uint32_t>(table.RankOf(player)), static_cast<uint32_t>(table.size())};
}

absl::StatusOr<v1::ListStandingsResponse> ListStandings(const Season& season,
                                                        const v1::ListStandingsRequest& request,
                                                        absl::Time now) {
  DF_ASSIGN_OR_RETURN(const Page page, ReadPage(request.page_size(), request.page_token()));
  const Roster& roster = season.roster();
  v1::ListStandingsResponse response;
  DF_ASSIGN_OR_RETURN(const v1::Ranking ranking, RankingFor(season, request.ranking()));
  response.set_ranking(ranking);
  if (response.ranking() == v1::RANKING_POINTS && !season.settings().matches().enabled() &&
      season.matches().empty()) {
    return page.walk ? ListMoved() : absl::StatusOr<v1::ListStandingsResponse>(response);
  }

  // Whatever else the table depends on is mixed into the token's version, so that after a change to
  // any of it the history finds no such version.
  const Instant time = page.walk ? Instant(page.walk->anchor) : SurvivalTime(season, now);
  const uint64_t terms =
      Fingerprint(time.value(), season.start().value(), season.facts().winner(),
                  season.facts().renames_size(), response.ranking(), NameKey(request.search()));
  const PageWalk walk =
      page.walk.value_or(PageWalk{time.value(), roster.history().version() ^ terms});
  std::optional<EarlierScores> changed = roster.history().ChangedSince(walk.fingerprint ^ terms);
  if (!changed) return ListMoved();
  const StandingsTable table(season, response.ranking(), time, *std::move(changed));

  std::vector<TableLine> lines;
  if (NameKey(request.search()).empty()) {
    response.set_total(table.size());
    lines = table.Lines(page);
  } else {
    std::vector<StandingsTable::Key> found = table.KeysOf(roster.Search(request.search()));
    response.set_total(found.size());
    lines = table.LinesOf(std::move(found), page);
  }
  for (const TableLine& line : lines) {
    v1::Standing& standing = *response.add_standings();
    standing.set_rank(line.place + 1);
    *standing.mutable_player() = DescribePlayer(season, line.player, now);
    table.ShowScoreThen(*standing.mutable_player());
  }
  if (const size_t next = page.position + lines.size(); next < response.total()) {
    response.set_next_page_token(PageToken(next, walk));
  }
  return response;
}

}  // namespace darkforest::registry
