#pragma once

#include <cstdint>

#include "common/base/bytes.h"
#include "common/game/roll.h"
#include "darkforest/v1/events.pb.h"
#include "services/registry/rating/rating.h"
#include "services/registry/rules/instant.h"

namespace darkforest::registry {

// Players are numbered from 1 in the order they registered.
using PlayerNumber = StrongType<struct PlayerTag, uint32_t>;
inline constexpr PlayerNumber kNobody;

// The player whom a message names.
PlayerNumber PlayerOf(const auto& message) { return PlayerNumber(message.player()); }

// One player of a season. A snapshot holds these as they lie in memory, so a change here needs a
// new SnapshotFormat.
struct Player {
  // Whether no disqualification is recorded. In a settled season, that is being active.
  bool active() const { return out_cause == v1::OUT_CAUSE_UNSPECIFIED; }

  Instant registered_at;
  // kNoInstant for a player who is out, and in a season without check-ins.
  Instant deadline;
  Instant out_at;
  int64_t reward = 0;
  int64_t points = 0;
  Instant points_reached_at;
  uint64_t nonce = 0;
  // The number of their latest CheckedIn event, and its entropy, by which a retry is recognised.
  uint64_t last_check_in = 0;
  Bytes32 last_entropy{};
  Bytes32 token_hash{};
  // For their next roll.
  Secret secret;
  Bytes32 commitment{};
  Address address{};
  // How many restarts the season had had when the secret was drawn.
  uint32_t secret_restarts = 0;
  uint32_t early_streak = 0;
  uint32_t ctfd_user = 0;
  uint32_t ctfd_team = 0;
  v1::OutCause out_cause = v1::OUT_CAUSE_UNSPECIFIED;
  Rating rating;
  // How many nonces replaced secrets have skipped since their latest check-in.
  uint16_t skipped_nonces = 0;
  // Two bytes, which leaves the record without padding.
  uint16_t banned = 0;
};

}  // namespace darkforest::registry
