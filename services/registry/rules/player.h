#pragma once

#include <cstdint>

#include "common/core/bytes.h"
#include "darkforest/v1/events.pb.h"

namespace darkforest::registry {

// Players are numbered from 1 in the order they registered, and 0 is nobody.
using PlayerNumber = uint32_t;

// One player of a season. A snapshot holds these as they lie in memory, so a change here needs a
// new SnapshotFormat. Times are Unix seconds.
struct Player {
  // Whether no disqualification is recorded. In a settled season, that is being active.
  bool active() const { return out_cause == v1::OUT_CAUSE_UNSPECIFIED; }

  int64_t registered_at = 0;
  // 0 for a player who is out, and in a season without check-ins.
  int64_t deadline = 0;
  int64_t out_at = 0;
  int64_t reward = 0;
  int64_t points = 0;
  int64_t points_reached_at = 0;
  uint64_t nonce = 0;
  // The number of their latest CheckedIn event, and its entropy, by which a retry is recognised.
  uint64_t last_check_in = 0;
  Bytes32 last_entropy{};
  Bytes32 token_hash{};
  // For their next roll.
  Bytes32 secret{};
  Bytes32 commitment{};
  Address address{};
  // How many restarts the season had had when the secret was drawn.
  uint32_t secret_restarts = 0;
  // How many nonces replaced secrets have skipped since their latest check-in.
  uint32_t skipped_nonces = 0;
  uint32_t early_streak = 0;
  uint32_t ctfd_user = 0;
  uint32_t ctfd_team = 0;
  v1::OutCause out_cause = v1::OUT_CAUSE_UNSPECIFIED;
  // A whole word, which leaves the record without padding.
  uint32_t banned = 0;
};

}  // namespace darkforest::registry
