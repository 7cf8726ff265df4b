#pragma once

#include <cstdint>
#include <list>
#include <memory>

#include "absl/container/btree_map.h"
#include "common/game/stream.h"
#include "darkforest/v1/runner_match_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/host/runner_link.h"

namespace darkforest::host {

class SubmittedSeats;

// Offers a host's matches to its runners, lends each to the first that takes it, and offers it
// again if that runner hands it back or goes.
class RunnerDesk {
 public:
  explicit RunnerDesk(const Environment& environment) : environment_(environment) {}

  // Takes over the stream of a runner whose token has been checked.
  void Enter(std::shared_ptr<Stream> stream);

  // Offers the seats, which must be withdrawn before they are destroyed.
  void Offer(SubmittedSeats& seats);
  // Ends their offer, whether or not a runner took it.
  void Withdraw(SubmittedSeats& seats);

  // Forgets the runners that have gone, and gives the number that remain. Call it regularly.
  int Sweep();

 private:
  void Receive(RunnerLink& runner, const v1::RunMatchesRequest& request);
  void Take(RunnerLink& runner, uint64_t offer);
  void TakeBack(SubmittedSeats& seats);
  void SendHistories(RunnerLink& runner);
  void OnEnd(RunnerLink& runner);
  // Null unless `runner` holds that offer.
  SubmittedSeats* HeldBy(const RunnerLink& runner, uint64_t offer) const;

  Environment environment_;
  std::list<RunnerLink> runners_;
  // Those that are open or taken, by number.
  absl::btree_map<uint64_t, SubmittedSeats*> offers_;
  uint64_t offers_made_ = 0;
};

}  // namespace darkforest::host
