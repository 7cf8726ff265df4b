#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "common/game/stream.h"
#include "common/rpc/event_loop.h"
#include "darkforest/v1/match_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/match/host/mailboxes.h"
#include "tools/sim/sim_program.h"

namespace darkforest {

// AwaitSeat and Play as one exec: program knows them from a lockstep season, but for matches that a
// simulation plays on the bare engine. Only the server's loop may touch it.
class RemoteSeat {
 public:
  // Gets what the program did, once the simulation may go on.
  using Done = std::function<void(Turn)>;

  RemoteSeat(EventLoop& loop, Done done);
  ~RemoteSeat() { Dismiss(); }

  // The program's calls.
  void AwaitSeat(std::shared_ptr<Stream> stream);
  void Play(const v1::Join& join, std::shared_ptr<Stream> stream);

  // Offers the seat of a new match.
  void Begin(v1::Assignment assignment, v1::Seated seated, host::Mailboxes mailboxes);
  // Opens the next tick. It is done once the program has answered, or has had the view long enough.
  void Ask(v1::View view);
  // Tells the program that it died or finished. With `confirm`, it is done once the program has
  // asked for another seat.
  void End(const v1::PlayResponse& ending, bool confirm);
  // Tells the program that the season has ended.
  void Dismiss();

  // What the program has yet to do before it can answer; null if nothing.
  const char* Lacking() const;

 private:
  void OfferSeat();
  void SendHistory(uint32_t from_tick);
  void SendViewIfDue();
  void Receive(const v1::PlayRequest& request);
  void CloseTick();
  void Disconnect(const absl::Status& status);

  Done done_;
  Timer window_over_;
  std::vector<std::shared_ptr<Stream>> awaiting_;
  std::shared_ptr<Stream> playing_;
  bool dismissed_ = false;
  bool confirming_ = false;
  bool setting_up_ = false;
  // Whether a tick stays open after an invalid chain. It is false once the program has let such a
  // chance go by, so that its every mistake does not cost a whole window.
  bool corrects_mistakes_ = true;

  // Of the present match. There are mailboxes only during one.
  std::optional<host::Mailboxes> mailboxes_;
  v1::Assignment assignment_;
  v1::PlayResponse seated_;
  bool asked_for_seat_ = false;
  std::vector<v1::View> views_;

  // Of the present tick.
  std::optional<absl::Time> shown_;
  Turn turn_;
};

}  // namespace darkforest
