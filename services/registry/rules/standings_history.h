#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "services/registry/rules/player.h"

namespace darkforest::registry {

// The fields of a player that can change and that the standings depend on.
struct Score {
  static Score Of(const Player& player);
  // The player as they were with this score.
  Player AppliedTo(Player player) const;

  int64_t points = 0;
  Instant points_reached_at;
  Instant out_at;
  v1::OutCause out_cause = v1::OUT_CAUSE_UNSPECIFIED;
  Rating rating;
  uint16_t banned = 0;
};

// The scores that some players had earlier. One who had yet to register has none.
using EarlierScores = absl::flat_hash_map<PlayerNumber, std::optional<Score>>;

// The latest changes to the standings, by which every page of a walk can show them as they were at
// its first page. Nothing is kept for a walk itself.
//
// A version is a fingerprint of the standings' content. So every replica gives it the same meaning,
// also after a restart, and a restore cannot bring it round again for other standings.
class StandingsHistory {
 public:
  // About 3.5 MB of them.
  static constexpr size_t kChangesKept = 1 << 16;

  uint64_t version() const { return version_; }

  // Counts in a player who comes from a snapshot.
  void NoteLoaded(PlayerNumber number, const Player& player);
  // `before` is empty for a player who has just registered.
  void NoteChange(PlayerNumber number, const std::optional<Score>& before, const Player& after);

  // Everyone who has changed since `version`; nothing if that is too old, or never was.
  std::optional<EarlierScores> ChangedSince(uint64_t version) const;

 private:
  struct Change {
    uint64_t version_before;
    PlayerNumber player;
    std::optional<Score> before;
  };

  // The sum of the players' fingerprints.
  uint64_t version_ = 0;
  // Oldest first.
  std::deque<Change> changes_;
};

}  // namespace darkforest::registry
