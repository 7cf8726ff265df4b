#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/base/random.h"
#include "common/game/stream.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/match_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/host/history_feed.h"
#include "services/match/host/mailboxes.h"
#include "services/match/replay/recording.h"

namespace darkforest::host {

// The last message of a seat's Play: that it died, by the hand of `killer` if any, or finished.
v1::PlayResponse EndingOf(const Match& match, SeatNumber seat, const std::string& killer);

// The Play streams of one match, one for each seat. Just before Announce the live match is a
// tick ahead of what is stored, and players are told nothing of that tick.
class Players {
 public:
  struct Count {
    // Living players whose bots connect, and those of them who have a stream.
    int seats = 0;
    int connected = 0;
  };

  // Every tick of `live` is stored. `on_change` runs when a player has joined, set up, answered or
  // caught up.
  Players(const Environment& environment, const Recording& live, std::function<void()> on_change);
  ~Players();

  // Seats the caller by their token, in place of any older stream.
  void Join(const v1::Join& join, std::shared_ptr<Stream> stream);

  // Ends the streams of tokens that were reset, and marks removals for the next tick to close.
  void SetAccess(const v1::MatchAccess& access);

  // Sends the views, in a shuffled order.
  void OpenTick(Random& entropy);

  // What a player who joins in mid-tick is told of the time left.
  void set_closes_at(absl::Time closes_at) { closes_at_ = closes_at; }
  absl::Time closes_at() const { return closes_at_; }

  // Takes no more chains for the open tick, and gives those that were accepted and refused.
  TickInput CloseWindow();
  void AppendRemovals(TickInput& input) const;

  // The closed tick is stored: tells the dead and, if it was the last, the survivors.
  void Announce();

  void Dismiss(const absl::Status& status);

  HistoryFeed& history() { return history_; }

  Count count() const;
  // Both consider only the living players who are not being removed.
  bool AllConnected() const;
  bool AllReady() const;
  bool AllAnswered() const;

 private:
  struct Seat {
    bool connected() const { return stream != nullptr && stream->open(); }

    std::string name;
    std::string token_hash;
    bool removed = false;
    // Whether its stream asked the match to wait for a `ready` that has not come.
    bool setting_up = false;
    std::shared_ptr<Stream> stream;
  };

  const Match& match() const { return live_.match(); }
  bool HasPlayerAlive(SeatNumber seat) const;
  void Receive(SeatNumber seat, const v1::PlayRequest& request);
  void OnHistoryProgress();
  void SendViewIfOpen(SeatNumber seat);
  void SendView(SeatNumber seat, absl::Duration answer_within);
  void SendEnding(SeatNumber seat);
  void Send(SeatNumber seat, const v1::PlayResponse& message);
  void Disconnect(SeatNumber seat, const absl::Status& status);

  Environment environment_;
  const Recording& live_;
  std::function<void()> on_change_;
  BySeat<Seat> seats_;
  std::vector<SeatNumber> sending_order_;
  Mailboxes mailboxes_;
  TickNumber stored_until_;
  // A seat that asks for history is its reader until it is sent a live view.
  HistoryFeed history_;
  absl::Time closes_at_;
  // Used again for every view, so that one costs no allocation.
  v1::PlayResponse view_;
};

}  // namespace darkforest::host
