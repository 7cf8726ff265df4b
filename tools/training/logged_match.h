#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "common/base/bytes.h"
#include "services/match/engine/prefetch.h"
#include "services/match/practice/plan/practice_match.h"
#include "services/match/practice/plan/practice_plan.h"
#include "tools/training/encoding.h"

namespace darkforest::training {

// All that is needed to play a match again, at a byte a seat a tick. House bots are not in it,
// since they do the same again.
struct Episode {
  // Stands among the actions for the next of `chains`.
  static constexpr uint8_t kChainAction = Encoding::kMostActions;

  Bytes32 seed{};
  // Tick after tick, an action for each own seat.
  std::vector<uint8_t> actions;
  std::vector<Chain> chains;
};

// A match that is played from its episode. So it can be copied or saved at any time, by playing
// that episode again, though house bots have memories of their own.
class LoggedMatch {
 public:
  // Stands before tick 0 of `episode`. The plan and the encoding must outlast it.
  LoggedMatch(const PracticePlan& plan, const Encoding& encoding, Episode episode);

  // Begins a new episode, and leaves the old one in `old`, whose memory it takes over.
  void Restart(const Bytes32& seed, Episode& old);

  // Each adds the next own seat's action to the episode.
  void Add(uint8_t action) { episode_.actions.push_back(action); }
  void Add(Chain chain) {
    Add(Episode::kChainAction);
    episode_.chains.push_back(chain);
  }

  bool HasUnplayedTick() const { return actions_played_ < episode_.actions.size(); }
  // Plays the episode's next tick, and leaves every seat's moves in `moves`. Beyond the episode's
  // end, the own seats do nothing.
  void PlayTick(std::vector<Move>& moves);

  // See Match::PrefetchPlayers.
  void PrefetchPlayers() const {
    Prefetch(episode_.actions.data() + actions_played_);
    Prefetch(inventories_.data());
    match().PrefetchPlayers();
  }

  const Match& match() const { return match_.match(); }
  const Episode& episode() const { return episode_; }
  // Of a living own seat.
  const Inventory& inventory(SeatNumber seat) const { return inventories_[seat.value()]; }

 private:
  void TakeInventory(SeatNumber seat);

  const PracticePlan* plan_;
  const Encoding* encoding_;
  Episode episode_;
  size_t actions_played_ = 0;
  size_t chains_played_ = 0;
  absl::InlinedVector<Inventory, 1> inventories_;
  PracticeMatch match_;
};

// The replay file of `episode`, with a name for each own seat. The house bots play the match out.
std::string ReplayOf(const PracticePlan& plan, const Encoding& encoding, const Episode& episode,
                     const std::vector<std::string>& names);

}  // namespace darkforest::training
