#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "services/registry/rules/name_index.h"
#include "services/registry/rules/name_list.h"
#include "services/registry/rules/player.h"
#include "services/registry/rules/player_index.h"
#include "services/registry/rules/ranked_list.h"
#include "services/registry/rules/standings_history.h"

namespace darkforest::registry {

// A season's players in one array, and every index over them. It knows no rules: its job is to
// keep the indexes in step with the players.
class Roster {
 public:
  struct Deadline {
    Instant time;
    PlayerNumber player;
  };

  Roster() = default;
  // Indexes players who were saved, with a name for each.
  Roster(std::vector<Player> players, NameList names, Instant start);

  uint32_t size() const { return players_.size(); }
  auto numbers() const {
    return std::views::iota(1U, size() + 1) |
           std::views::transform([](uint32_t number) { return PlayerNumber(number); });
  }
  bool Has(PlayerNumber player) const { return player != kNobody && player.value() <= size(); }
  bool IsActive(PlayerNumber player) const { return Has(player) && (*this)[player].active(); }
  const Player& operator[](PlayerNumber player) const { return players_[player.value() - 1]; }
  absl::string_view NameOf(PlayerNumber player) const { return names_[player]; }

  void SetPlayerAndName(auto& message, PlayerNumber player) const {
    message.set_player(player.value());
    message.set_name(std::string(NameOf(player)));
  }

  // Each gives kNobody if there is no such player.
  PlayerNumber WithName(absl::string_view name) const;
  // Not for decisions, since the answer can change with the version of ICU.
  PlayerNumber WithNameLike(absl::string_view name, PlayerNumber except = kNobody) const;
  PlayerNumber WithAddress(const Address& address) const;
  PlayerNumber WithToken(const Bytes32& token_hash) const;
  PlayerNumber FirstActiveAfter(PlayerNumber player) const;

  // Whether the account's user or team has registered.
  bool HasEntered(const v1::CtfdAccount& account) const;
  // The players whose names contain `part`, whatever the letter case and the accents.
  std::vector<PlayerNumber> Search(absl::string_view part) const;
  std::optional<Deadline> FirstDeadline() const;

  // How long a player has lasted, if `now` is the present or the season's end.
  int64_t Survived(const Player& record, Instant now) const;

  // What the tables are sorted by, best first.
  using SortKey = std::tuple<int64_t, int64_t, PlayerNumber>;
  static SortKey PointsKeyOf(PlayerNumber player, const Player& record) {
    return {-record.points, record.points_reached_at.value(), player};
  }
  static SortKey RatingKeyOf(PlayerNumber player, const Player& record) {
    return {!record.rating.is_rated(), -record.rating.cautious(), player};
  }
  SortKey SurvivalKeyOf(PlayerNumber player, const Player& record, Instant now) const {
    return {-Survived(record, now), 0, player};
  }
  auto PointsKey() const {
    return [this](PlayerNumber player) { return PointsKeyOf(player, (*this)[player]); };
  }
  auto RatingKey() const {
    return [this](PlayerNumber player) { return RatingKeyOf(player, (*this)[player]); };
  }
  auto SurvivalKey(Instant now) const {
    return [this, now](PlayerNumber player) { return SurvivalKeyOf(player, (*this)[player], now); };
  }

  // Everyone who is not banned, by points.
  const RankedList& by_points() const { return by_points_; }
  // The same players by rating, with those who have none last. Empty until RankByRating.
  const RankedList& by_rating() const { return by_rating_; }
  // By survival, which for the active is the order of registration. The two lists interleave
  // differently as time passes.
  const RankedList& active() const { return active_; }
  const RankedList& out() const { return out_; }
  const absl::btree_set<PlayerNumber>& banned() const { return banned_; }
  const StandingsHistory& history() const { return history_; }

  void Add(const Player& player, absl::string_view name);
  // For the fields that no index depends on.
  Player& Edit(PlayerNumber player);
  void SetToken(PlayerNumber player, const Bytes32& token_hash);
  void SetDeadline(PlayerNumber player, Instant deadline);
  void MoveEveryDeadline(int64_t seconds);
  void AddPoints(PlayerNumber player, int64_t points, Instant now);
  void RankByRating();
  void SetRating(PlayerNumber player, Rating rating);
  void PutOut(PlayerNumber player, v1::OutCause cause, Instant now);
  // Undoes PutOut, for a player who needs no deadline.
  void Reinstate(PlayerNumber player);
  void SetBanned(PlayerNumber player, bool banned);
  // Leaves alone when the player last scored, by which ties are broken.
  void AdjustPoints(PlayerNumber player, int64_t points);
  void Rename(PlayerNumber player, absl::string_view name);
  // When survival begins to count. It can change only while nobody has survived any time.
  void SetStart(Instant start) { start_ = start; }

  // Lets a snapshot read the players as they are now, a few at a time, while they go on changing.
  void Freeze() { frozen_ = {.last = size()}; }
  // The next player as they were at the latest Freeze, from the first on.
  Player TakeFrozen();
  absl::string_view FrozenNameOf(PlayerNumber player) const;

 private:
  struct Frozen {
    // The players who are still to be taken.
    uint32_t next = 1;
    uint32_t last = 0;
    // Those of them who have been edited since, as they were.
    absl::btree_map<PlayerNumber, Player> originals;
    absl::btree_map<PlayerNumber, std::string> original_names;
    // How far every deadline has moved since.
    int64_t moved_by = 0;
  };

  void IndexIdentity(PlayerNumber player);
  // A player is out of the tables of points and ratings while what they are sorted by changes.
  void LeaveTables(PlayerNumber player);
  void EnterTables(PlayerNumber player);
  Player BeforeDeadlinesMoved(PlayerNumber player) const;

  Instant start_;
  std::vector<Player> players_;
  NameList names_;
  NameList name_keys_;
  NameList search_keys_;
  NameIndex by_name_;
  PlayerIndex by_address_;
  PlayerIndex by_token_;
  absl::flat_hash_set<uint32_t> ctfd_users_;
  absl::flat_hash_set<uint32_t> ctfd_teams_;
  // Each is packed into one word, which halves the size of the tree.
  absl::btree_set<int64_t> deadlines_;
  RankedList by_points_;
  bool ranks_by_rating_ = false;
  RankedList by_rating_;
  RankedList active_;
  RankedList out_;
  absl::btree_set<PlayerNumber> banned_;
  StandingsHistory history_;
  Frozen frozen_;
};

}  // namespace darkforest::registry
