#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/base/bytes.h"
#include "common/base/random.h"
#include "common/game/stream.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/match/host/audience.h"
#include "services/match/host/environment.h"
#include "services/match/host/house_seats.h"
#include "services/match/host/players.h"
#include "services/match/replay/recording.h"

namespace darkforest::host {

// How long a match waits for players who have not joined: before its first tick, and when they
// have to find it again. After a restart a bot may back off from both services in turn.
inline constexpr absl::Duration kWaitToJoin = absl::Seconds(3);
// How long it then waits, at most, for them and its house bots to get through their earlier views.
inline constexpr absl::Duration kWaitToCatchUp = absl::Seconds(10);
// Before the first tick it waits instead, for at most this long, for those who asked to set up.
inline constexpr absl::Duration kWaitToSetUp = absl::Seconds(5);

// A claimed match with its stored ticks played.
struct LoadedMatch {
  v1::Lease lease;
  v1::MatchAccess access;
  Recording recording;
  std::vector<SeatedBot> house_bots;
};

// "season 1, match 2".
std::string NameOf(const v1::Lease& lease);

// The statuses that send a match's callers back to AwaitSeat.
absl::Status MatchMoved();
absl::Status RegistryAway();

// One match that a host holds. It waits for its players to join (kGathering) and to be sent their
// earlier views (kCatchingUp), and then the Pacer drives its ticks:
//
//   kGathering ─▶ kCatchingUp ─▶ kBetweenTicks ─OpenTick─▶ kOpen ─CloseTick─▶ kStoring ─▶ kEnded
//       ▲                              ▲                                         │ TickStored
//       └──────────────────────────────┴─────────────────────────────────────────┘
class LiveMatch {
 public:
  enum class Phase { kGathering, kCatchingUp, kBetweenTicks, kOpen, kStoring, kEnded };

  // `on_gathered` runs, later, each time that the match leaves kCatchingUp and needs pacing.
  LiveMatch(const Environment& environment, LoadedMatch loaded, std::function<void()> on_gathered);

  void Join(const v1::Join& join, std::shared_ptr<Stream> stream);
  void Watch(std::shared_ptr<Stream> stream) { audience_.Admit(std::move(stream), access_); }

  // Sends the views. In lockstep, `on_answered` runs once everyone has answered them.
  void OpenTick(Random& entropy, std::function<void()> on_answered);
  void set_closes_at(absl::Time closes_at) { players_.set_closes_at(closes_at); }

  // Plays the tick, and gives the write that stores it. The last tick's lacks only the replay.
  v1::TickWrite CloseTick();

  // A write that only renews the lease.
  v1::TickWrite Renewal() const;

  // Takes the registry's answer to a write. `call` counts the host's calls in the order sent.
  void Acknowledge(const v1::TickAck& ack, uint64_t call);

  // Sends the deaths, frames and result that were held back until the closed tick was stored.
  void TickStored();

  // Sends the players back to AwaitSeat while a tick cannot be stored, in case another host has the
  // match by now. If it is stored after all, the match gathers again.
  void SendPlayersAway();

  // Ends every stream with `status`. Nothing more happens to the match.
  void End(const absl::Status& status);

  Phase phase() const { return phase_; }
  const v1::Lease& lease() const { return lease_; }
  const Replay& replay() const { return recording_.replay(); }
  const v1::MatchSettings& settings() const { return replay().header.settings(); }
  const Players& players() const { return players_; }
  bool AllAnswered() const { return house_.ready() && players_.AllAnswered(); }
  // Whether a tick is being stored, or is open and closes by then.
  bool ClosesTickBy(absl::Time time) const {
    return phase_ == Phase::kStoring || (phase_ == Phase::kOpen && players_.closes_at() < time);
  }
  // Whether the token was a player's or a spectator's when the registry last answered.
  bool Knows(const Bytes32& token_hash) const;
  // Whether its players were sent away because a tick could not be stored.
  bool stuck() const { return players_sent_away_; }
  // When the registry last answered for the lease.
  absl::Time renewed_at() const { return renewed_at_; }

 private:
  void Gather(absl::Duration patience);
  bool AtStart() const { return recording_.match().tick() == TickNumber(0); }
  bool CaughtUp();
  void OnWaitOver();
  void OnChange();

  Environment environment_;
  v1::Lease lease_;
  v1::MatchAccess access_;
  uint64_t access_call_ = 0;
  absl::Time renewed_at_ = absl::InfinitePast();
  Recording recording_;
  Players players_;
  HouseSeats house_;
  Audience audience_;
  Phase phase_ = Phase::kGathering;
  bool players_sent_away_ = false;
  std::function<void()> on_gathered_;
  std::unique_ptr<Alarm> wait_over_;
  std::function<void()> on_answered_;
};

}  // namespace darkforest::host
