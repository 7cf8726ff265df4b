#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "darkforest/v1/match_service.pb.h"
#include "services/match/engine/match.h"
#include "services/match/replay/tick_log.h"

namespace darkforest::host {

// What the players of one match have sent for the current tick. A seat's mailbox holds one chain
// and three counts, however much is sent.
class Mailboxes {
 public:
  // For the next tick of `match`, which is not yet open. The earlier ones count as closed at `now`.
  Mailboxes(const Match& match, absl::Time now);

  void Open() { open_ = true; }

  // Accepts the chain in `request`, or counts it as refused and says why.
  std::optional<v1::Verdict> Deliver(SeatNumber seat, const v1::PlayRequest& request,
                                     absl::Time now);

  // Takes back the seat's accepted chain, if it has one.
  void Withdraw(SeatNumber seat);

  // Gives the chains in order of arrival, and the refusals, and moves on to the next tick.
  TickInput Close(absl::Time now);

  bool open() const { return open_; }
  bool answered(SeatNumber seat) const { return boxes_[seat].answered; }
  // How many of the seat's chains were refused since a tick last closed.
  uint32_t refused(SeatNumber seat) const;

 private:
  struct Box {
    bool answered = false;
    RefusalCounts refusals;
  };

  uint32_t tick() const { return closed_at_.size(); }

  uint32_t max_steps_;
  BySeat<Box> boxes_;
  std::vector<Move> moves_;
  // By tick.
  std::vector<absl::Time> closed_at_;
  bool open_ = false;
};

}  // namespace darkforest::host
