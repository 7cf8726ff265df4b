#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "common/core/limits.h"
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
  // In one word, which halves the tree of them.
  struct Deadline {
    int64_t time : 42;
    PlayerNumber player : 22;
    friend bool operator<(Deadline a, Deadline b) {
      return a.time != b.time ? a.time < b.time : a.player < b.player;
    }
  };
  static_assert(sizeof(Deadline) == sizeof(int64_t) && limits::kPlayersPerSeason < 1 << 22);

  Roster() = default;
  // Indexes players who were saved, with a name for each.
  Roster(std::vector<Player> players, NameList names, int64_t start);

  uint32_t size() const { return players_.size(); }
  bool Has(PlayerNumber player) const { return player >= 1 && player <= size(); }
  bool IsActive(PlayerNumber player) const { return Has(player) && (*this)[player].active(); }
  const Player& operator[](PlayerNumber player) const { return players_[player - 1]; }
  absl::string_view NameOf(PlayerNumber player) const { return names_[player]; }

  // Each gives 0 if there is no such player.
  PlayerNumber WithName(absl::string_view name) const;
  PlayerNumber WithAddress(const Address& address) const;
  PlayerNumber WithToken(const Bytes32& token_hash) const;
  PlayerNumber FirstActiveAfter(PlayerNumber player) const;

  // Whether the account's user or team has registered.
  bool HasEntered(const v1::CtfdAccount& account) const;
  // The players whose names contain `part`, in any letter case.
  std::vector<PlayerNumber> Search(absl::string_view part) const;
  std::optional<Deadline> FirstDeadline() const;

  // How long a player has lasted, if `now` is the present or the season's end.
  int64_t Survived(const Player& record, int64_t now) const;

  // What the tables are sorted by, best first.
  using SortKey = std::tuple<int64_t, int64_t, PlayerNumber>;
  static SortKey PointsKeyOf(PlayerNumber player, const Player& record) {
    return {-record.points, record.points_reached_at, player};
  }
  SortKey SurvivalKeyOf(PlayerNumber player, const Player& record, int64_t now) const {
    return {-Survived(record, now), 0, player};
  }
  auto PointsKey() const {
    return [this](PlayerNumber player) { return PointsKeyOf(player, (*this)[player]); };
  }
  auto SurvivalKey(int64_t now) const {
    return [this, now](PlayerNumber player) { return SurvivalKeyOf(player, (*this)[player], now); };
  }

  // Everyone who is not banned, by points.
  const RankedList& by_points() const { return by_points_; }
  // By survival, which for the active is the order of registration. The two lists interleave
  // differently as time passes.
  const RankedList& active() const { return active_; }
  const RankedList& out() const { return out_; }
  const StandingsHistory& history() const { return history_; }

  void Add(const Player& player, absl::string_view name);
  // For the fields that no index depends on.
  Player& Edit(PlayerNumber player);
  void SetToken(PlayerNumber player, const Bytes32& token_hash);
  void SetDeadline(PlayerNumber player, int64_t deadline);
  void MoveEveryDeadline(int64_t seconds);
  void AddPoints(PlayerNumber player, int64_t points, int64_t now);
  void PutOut(PlayerNumber player, v1::OutCause cause, int64_t now);
  void Ban(PlayerNumber player);
  // When survival begins to count. It can change only while nobody has survived any time.
  void SetStart(int64_t start) { start_ = start; }

  // Lets a snapshot read the players as they are now, a few at a time, while they go on changing.
  void Freeze() { frozen_ = {.last = size()}; }
  // The next player as they were at the latest Freeze, from the first on.
  Player TakeFrozen();

 private:
  struct Frozen {
    // The players who are still to be taken.
    PlayerNumber next = 1;
    PlayerNumber last = 0;
    // Those of them who have been edited since, as they were.
    absl::btree_map<PlayerNumber, Player> originals;
    // How far every deadline has moved since.
    int64_t moved_by = 0;
  };

  void IndexIdentity(PlayerNumber player);
  Player BeforeDeadlinesMoved(PlayerNumber player) const;

  int64_t start_ = 0;
  std::vector<Player> players_;
  NameList names_;
  NameList name_keys_;
  PlayerIndex by_name_;
  PlayerIndex by_address_;
  PlayerIndex by_token_;
  absl::flat_hash_set<uint32_t> ctfd_users_;
  absl::flat_hash_set<uint32_t> ctfd_teams_;
  absl::btree_set<Deadline> deadlines_;
  RankedList by_points_;
  RankedList active_;
  RankedList out_;
  StandingsHistory history_;
  Frozen frozen_;
};

}  // namespace darkforest::registry
