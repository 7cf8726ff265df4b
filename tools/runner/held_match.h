#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "darkforest/v1/runner_match_service.pb.h"
#include "tools/runner/bot_shelf.h"
#include "tools/runner/log_sender.h"
#include "tools/runner/runner_metrics.h"
#include "tools/sandbox/match_log.h"

namespace darkforest::runner {

// The submitted seats of one match, from when the runner asks for it. It is for one thread.
class HeldMatch {
 public:
  struct Surroundings {
    // An epoll set. Each bot that plays is in it, with a pointer to its Seat.
    int events = -1;
    BotShelf& shelf;
    LogSender& logs;
    RunnerMetrics& metrics;
  };

  struct Seat {
    HeldMatch* match = nullptr;
    uint32_t number = 0;
    v1::VersionId id;
    BotShelf::Bot bot;
    // Whether it has begun the match, and whether that is over for it.
    bool begun = false;
    bool over = false;
    // While it thinks, its place among the answers.
    std::optional<int> answer;
    // In place of a bot whose stored build is damaged, the log of the ticks that it loses.
    std::optional<MatchLog> damaged;
  };

  // Takes from the shelf whichever of its bots are there.
  HeldMatch(const Surroundings& around, v1::MatchOffer offer);
  HeldMatch(const HeldMatch&) = delete;
  HeldMatch& operator=(const HeldMatch&) = delete;
  // Gives them back.
  ~HeldMatch();

  const v1::MatchOffer& offer() const { return offer_; }
  const std::vector<Seat>& seats() const { return seats_; }
  absl::Time taken_at() const { return taken_at_; }

  // Play begins once it has been granted and every seat has a bot. News is kept until then.
  void Grant(const v1::Seated& seated);
  void GiveBot(size_t place, absl::StatusOr<BotShelf::Bot> bot);
  void Hear(const v1::MatchNews& news);

  // Call it when the seat's bot is readable.
  void Poll(Seat& seat);

  // Stores the logs of the seats that are left, as for a match that is void.
  void KeepLogs();

  bool granted() const { return seated_.has_value(); }
  // Whether it takes all the CPU that it can get.
  bool lockstep() const { return !seated_ || seated_->settings().lockstep(); }
  bool thinking() const { return thinking_ > 0; }
  // A tick's answers, once, when all of them are in.
  std::optional<v1::MatchAnswers> TakeAnswers();

  // Not OK once this runner cannot go on with it, through no fault of a bot's.
  const absl::Status& fault() const { return fault_; }

 private:
  void BeginIfReady();
  absl::Status Play(const v1::MatchNews& news);
  absl::StatusOr<Seat*> FindSeat(uint32_t number);
  void StoreLog(const Seat& seat, v1::BotLog log);
  void Vacate(Seat& seat);

  const Surroundings& around_;
  const v1::MatchOffer offer_;
  const absl::Time taken_at_;
  std::vector<Seat> seats_;
  std::optional<v1::Seated> seated_;
  bool begun_ = false;
  std::vector<v1::MatchNews> early_news_;
  std::optional<v1::MatchAnswers> answers_;
  int thinking_ = 0;
  absl::Status fault_;
};

}  // namespace darkforest::runner
