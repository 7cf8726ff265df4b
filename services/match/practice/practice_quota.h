#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/time/time.h"

namespace darkforest {

// A season's number and a player's.
using PlayerKey = std::pair<uint32_t, uint32_t>;

// What Practice may take of a contest server. Streams and memory past their limits are refused,
// with `practice_quota`. Time is rationed instead, so that a training run slows rather than breaks.
class PracticeQuota {
 public:
  // A player has a quarter of the practice thread's time.
  static constexpr int kShares = 4;
  // Each message also costs the live thread something, so one counts for at least this much.
  static constexpr absl::Duration kLeastWork = absl::Microseconds(250);
  // How far a player, or everyone, may run ahead of their share before they are made to wait.
  static constexpr absl::Duration kBurst = absl::Seconds(1);

  absl::Status OpenStream(const PlayerKey& player, absl::Time now);
  void CloseStream(const PlayerKey& player);

  // Changes the memory that one of the player's open streams holds. Shrinking is never refused.
  absl::Status Resize(const PlayerKey& player, size_t from_bytes, size_t to_bytes);

  // Charges for a message that took `work`.
  void Charge(const PlayerKey& player, absl::Duration work, absl::Time now);

  // When the player's next message may be worked on.
  absl::Time NextAllowedAt(const PlayerKey& player) const;

 private:
  struct Account {
    int streams = 0;
    size_t bytes = 0;
    // When the account's share of the thread will have covered all the work charged so far.
    absl::Time paid_at = absl::InfinitePast();
  };

  absl::flat_hash_map<PlayerKey, Account> players_;
  Account server_;
  absl::Time next_sweep_ = absl::InfinitePast();
};

}  // namespace darkforest
