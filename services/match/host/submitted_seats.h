#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/runner_match_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/host/runner_desk.h"
#include "services/match/host/runner_link.h"
#include "services/match/host/trailing_copy.h"
#include "services/match/replay/recording.h"

namespace darkforest::host {

// What a runner must know of a match's submitted bots, besides their seats.
struct SubmittedBots {
  v1::SubmissionSettings limits;
  // By seat.
  std::vector<std::string> version_hashes;
};

// The seats of one match that submitted bots play, all through one runner. As with Players, the
// runner is told nothing of a tick between CloseTick and Announce. Answers outlive the runner that
// gave them.
class SubmittedSeats {
 public:
  // Every tick of `live` is stored. Offers the seats, if any is alive. `on_answered` runs when the
  // runner has answered a tick.
  SubmittedSeats(const Environment& environment, RunnerDesk& desk, const Recording& live,
                 SubmittedBots bots, std::function<void()> on_answered);
  ~SubmittedSeats() { Withdraw(); }

  void SetAccess(const v1::MatchAccess& access);

  // Sends the views, now or as soon as a runner has the seats and their history.
  void OpenTick();
  // Whether the open tick need wait no longer. It does not wait for seats that are being removed.
  bool AllAnswered() const;
  // Adds the runner's part of the tick.
  void CloseTick(TickInput& input);
  // The closed tick is stored: tells the runner of endings. Seats that were withdrawn and play on
  // are offered again.
  void Announce();
  void Withdraw() { desk_.Withdraw(*this); }

  // How many are alive.
  int count() const { return static_cast<int>(living_.size()); }
  // Null unless a runner holds them.
  RunnerLink* runner() const { return runner_; }
  // How often runners have handed them back since a tick last closed. A runner that goes does not
  // count.
  int hand_backs() const { return hand_backs_; }

  // The rest is for the desk. An offer of 0 is none.
  uint64_t offer() const { return offer_; }
  void OnOffered(uint64_t offer);
  void OnHandedBack() { ++hand_backs_; }
  void SendOffer(RunnerLink& runner) const;
  void Lend(RunnerLink& runner);
  // Refuses with `invalid_answers` what no runner that follows the protocol would send.
  absl::Status Answer(const v1::MatchAnswers& answers);
  bool OwesHistory() const { return runner_ != nullptr && history_until_ < stored_until_; }
  // Starts on the next page of the history, unless it has already, and sends it when it is ready.
  void PrepareHistory();

 private:
  const Match& match() const { return live_.match(); }
  template <typename Fill>
  void SendNews(Fill fill);
  void SendEndings();
  void SendViewsIfDue();
  void SendHistory();

  Environment environment_;
  RunnerDesk& desk_;
  const Recording& live_;
  const SubmittedBots bots_;
  std::function<void()> on_answered_;
  TickNumber stored_until_;
  // Those that were alive after the last stored tick, ascending, and those that are being removed.
  std::vector<SeatNumber> living_;
  std::vector<SeatNumber> removed_;

  uint64_t offer_ = 0;
  // The seats of the offer whose endings the runner has not been sent.
  std::vector<SeatNumber> offered_;
  RunnerLink* runner_ = nullptr;
  int hand_backs_ = 0;

  // The first tick whose views the runner has had neither live nor as history.
  TickNumber history_until_;
  std::optional<TrailingCopy> rerun_;
  // What the re-run fills. Nothing else may touch it while that is busy.
  std::shared_ptr<v1::MatchNews> page_;

  // Whether the open tick lacks its answers.
  bool asking_ = false;
  std::vector<Move> moves_;
  std::vector<SeatNumber> refused_;
};

}  // namespace darkforest::host
