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
#include "services/match/host/runner_desk.h"
#include "services/match/host/submitted_seats.h"
#include "services/match/replay/recording.h"

namespace darkforest::host {

// How long a match waits for players who have not joined: before its first tick, and when they
// have to find it again. After a restart a bot may back off from both services in turn.
inline constexpr absl::Duration kWaitToJoin = absl::Seconds(3);
// How long it then waits, at most, for them and its house bots to get through their earlier views.
inline constexpr absl::Duration kWaitToCatchUp = absl::Seconds(10);
// Before the first tick it waits instead, for at most this long, for those who asked to set up.
inline constexpr absl::Duration kWaitToSetUp = absl::Seconds(5);
// A match that has waited this long for a runner tells the registry so, which then does not blame
// it if its host goes down. One that brings its host down as soon as it is played is still voided.
inline constexpr absl::Duration kLongWaitForRunner = absl::Seconds(5);
// A match that runners hand back this often at one tick is treated like one that cannot be loaded.
inline constexpr int kMostHandBacks = 5;

// A claimed match with its stored ticks played.
struct LoadedMatch {
  v1::Lease lease;
  v1::MatchAccess access;
  Recording recording;
  std::vector<SeatedBot> house_bots;
  SubmittedBots submitted_bots;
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
//
// A tick whose window ends before its runner has answered goes from kOpen to kAwaitingRunner.
class LiveMatch {
 public:
  enum class Phase {
    kGathering,
    kCatchingUp,
    kBetweenTicks,
    kOpen,
    kAwaitingRunner,
    kStoring,
    kEnded
  };

  // `on_gathered` runs, later, each time that the match leaves kCatchingUp and needs pacing.
  LiveMatch(const Environment& environment, RunnerDesk& runners, LoadedMatch loaded,
            std::function<void()> on_gathered);

  void Join(const v1::Join& join, std::shared_ptr<Stream> stream);
  void Watch(std::shared_ptr<Stream> stream) { audience_.Admit(std::move(stream), access_); }

  // Sends the views. In lockstep, `on_answered` runs once everyone has answered them.
  void OpenTick(Random& entropy, std::function<void()> on_answered);
  void set_closes_at(absl::Time closes_at) { players_.set_closes_at(closes_at); }

  // Ends the window of the connected bots. `on_answered` runs once the runner has answered too.
  void AwaitRunner(std::function<void()> on_answered);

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

  // Does the same for a match that waits for a runner, and whose lease has not been renewed since
  // `time`. It stores no tick, and so would not otherwise notice that the registry is away.
  void SendPlayersAwayIfUnrenewedSince(absl::Time time);

  // Ends every stream with `status`. Nothing more happens to the match.
  void End(const absl::Status& status);

  Phase phase() const { return phase_; }
  const v1::Lease& lease() const { return lease_; }
  const Replay& replay() const { return recording_.replay(); }
  const v1::MatchSettings& settings() const { return replay().header.settings(); }
  const Players& players() const { return players_; }
  const SubmittedSeats& submitted() const { return submitted_; }
  // Whether the connected bots and the house bots have answered, and whether the runner has too.
  bool NeedsNoMoreWindow() const { return house_.ready() && players_.AllAnswered(); }
  bool AllAnswered() const { return submitted_.AllAnswered() && NeedsNoMoreWindow(); }
  // Whether a tick is being stored, or is open and may close by then.
  bool ClosesTickBy(absl::Time time) const;
  // Whether the token was a player's or a spectator's when the registry last answered.
  bool Knows(const Bytes32& token_hash) const;
  // Whether its players were sent away because a tick could not be stored.
  bool stuck() const { return stuck_; }
  // Whether it waits for runners that keep handing it back.
  bool RunnersRefuseIt() const {
    return phase_ == Phase::kAwaitingRunner && submitted_.hand_backs() >= kMostHandBacks;
  }
  // When the registry last answered for the lease.
  absl::Time renewed_at() const { return renewed_at_; }

 private:
  void Gather(absl::Duration patience);
  bool AtStart() const { return recording_.match().tick() == TickNumber(0); }
  bool CaughtUp();
  void OnWaitOver();
  void OnChange();
  void DismissUntilRegistryIsBack();

  Environment environment_;
  v1::Lease lease_;
  v1::MatchAccess access_;
  uint64_t access_call_ = 0;
  absl::Time renewed_at_ = absl::InfinitePast();
  Recording recording_;
  Players players_;
  HouseSeats house_;
  SubmittedSeats submitted_;
  Audience audience_;
  Phase phase_ = Phase::kGathering;
  // In kAwaitingRunner: what the connected bots sent in their window, and when that ended.
  TickInput window_input_;
  absl::Time window_ended_at_;
  bool stuck_ = false;
  bool players_sent_away_ = false;
  std::function<void()> on_gathered_;
  std::unique_ptr<Alarm> wait_over_;
  std::function<void()> on_answered_;
};

}  // namespace darkforest::host
