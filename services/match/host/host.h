#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "common/base/bytes.h"
#include "common/base/random.h"
#include "common/game/stream.h"
#include "services/match/host/callback_guard.h"
#include "services/match/host/environment.h"
#include "services/match/host/live_match.h"
#include "services/match/host/lobby.h"
#include "services/match/host/match_loader.h"
#include "services/match/host/pacer.h"
#include "services/match/host/runner_desk.h"
#include "services/match/host/tick_writer.h"

namespace darkforest::host {

// How long a host that is leaving waits for a tick to close and be stored.
inline constexpr absl::Duration kLeaveWithin = absl::Seconds(2);

// Runs the live matches of one process: claims them, keeps their leases and hands them back. It
// stores nothing itself, so destroying it is the same as a crash. For one thread.
class Host {
 public:
  // Starts claiming. `address` is where bots reach it, and `seed` must be fresh in each process.
  Host(const Environment& environment, std::string address, const Bytes32& seed);

  // Each takes over a stream whose first message has come.
  void Play(const v1::PlayRequest& first, std::shared_ptr<Stream> stream);
  void Watch(const v1::WatchRequest& request, std::shared_ptr<Stream> stream);
  // The same for a runner, whose token has been checked.
  void RunMatches(std::shared_ptr<Stream> stream) { runners_.Enter(std::move(stream)); }

  // Stops claiming, and hands each match back once its current tick is stored. A tick that would
  // take longer than kLeaveWithin is left for the next host to play. `done` runs when all are back,
  // or the registry has failed to take them. Call it once.
  void Leave(std::function<void()> done);

 private:
  // A lease, with its match loading or live. With neither, it could not be loaded or run.
  struct HeldMatch {
    v1::Lease lease;
    // When it was left with neither.
    absl::Time given_up_at;
    std::unique_ptr<MatchLoader> loader;
    std::shared_ptr<LiveMatch> match;
    bool released = false;
  };

  void Claim(uint32_t wait_ms);
  void OnClaimed(absl::StatusOr<v1::ClaimMatchesResponse> response);
  void Take(v1::ClaimedMatch claim);
  void StartLoading();
  void OnLoaded(const MatchKey& key, absl::StatusOr<LoadedMatch> loaded);
  std::shared_ptr<LiveMatch> Find(const MatchKey& key) const;
  bool IsLoading(const MatchKey& key) const;
  void GiveUp(HeldMatch& held, absl::string_view why);
  void SweepAndRenew();
  void RenewLeases();
  void ReportHoldings();
  void HandBack();
  void Release(const std::vector<MatchKey>& keys);

  Environment environment_;
  Random entropy_;
  std::string id_;
  std::string address_;
  // It outlives the matches, which the members below hold.
  RunnerDesk runners_;
  TickWriter writer_;
  Pacer pacer_;
  Lobby lobby_;
  absl::btree_map<MatchKey, HeldMatch> held_;
  std::unique_ptr<Alarm> claim_again_;
  std::unique_ptr<Alarm> next_sweep_;
  std::unique_ptr<Alarm> hand_back_;
  bool claims_failing_ = false;
  // Set by Leave.
  std::optional<absl::Time> leave_by_;
  std::function<void()> on_left_;
  int releases_in_flight_ = 0;
  CallbackGuard guard_;
};

}  // namespace darkforest::host
