#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/settings.pb.h"
#include "darkforest/v1/submission_service.pb.h"
#include "services/match/engine/chain.h"
#include "services/match/engine/view.h"
#include "tools/pipes/descriptor.h"
#include "tools/pipes/piped_bot.h"
#include "tools/sandbox/match_log.h"
#include "tools/sandbox/sandbox.h"
#include "tools/sandbox/time_budget.h"

namespace darkforest {

// What came of showing a sandboxed bot one view.
struct JudgedTurn {
  enum class Outcome {
    kAnswered,
    // It lost this tick.
    kOverTime,
    kInvalidChain,
    // It loses this tick and the rest of the match.
    kCrashed,
    kHung,
    // This machine could not start it or ran out of memory, which is not the bot's fault.
    kNotStarted,
  };

  bool out() const { return outcome >= Outcome::kCrashed; }

  Outcome outcome = Outcome::kAnswered;
  // Valid under the match's rules; empty unless it answered. Doing nothing is a turn to its facing.
  Chain chain;
  // Unless it answered, what follows its name, such as "exited with status 3". It is safe to print.
  std::string why;
  // It lasts until the next call to the bot.
  absl::string_view note;
  // What it used since its last answer.
  absl::Duration cpu;
};

// A built bot that plays one match at a time in a sandbox, and the judge of its limits.
//
//   bot.BeginMatch(settings, seats);
//   bot.Show(view);
//   ...whenever bot.descriptor() is readable:  if (auto turn = bot.Poll()) ...
//   v1::BotLog log = bot.EndMatch(points, cause);
//
// No call waits for the bot, and the caller needs no timer. It is for one thread at a time.
class SandboxedBot {
 public:
  struct Options {
    // Complete, as from LimitsOnBots.
    v1::SubmissionSettings limits;
    // Whether the Python package stops at the bot's first exception.
    bool trial = false;
    // Gets each line of its log as it comes, which may hold any bytes.
    std::function<void(absl::string_view line)> on_log;
    // Where the kernel counts its kills for want of memory.
    std::string vmstat = "/proc/vmstat";
  };

  // Starts it in the background. `built` is as CheckBot gave it.
  static absl::StatusOr<std::unique_ptr<SandboxedBot>> Start(
      Sandbox& sandbox, std::shared_ptr<const v1::BotFiles> built, Options options);

  // Kills it, and waits until its processes are gone. After Stop that seldom takes any time.
  ~SandboxedBot();

  // `settings` must be complete. One that was put out of its last match is started afresh.
  void BeginMatch(const v1::MatchSettings& settings, uint32_t seats);

  // Queues a view of a tick that has closed. Its answer is dropped, and costs no tick.
  void ShowPast(const View& view);

  // Asks for a turn, which Poll gives exactly once, even if it is out. The last must have been
  // given.
  void Show(const View& view);

  // Readable when Poll has work, which may be between turns too. It is the same for the bot's life.
  int descriptor() const { return events_.number(); }

  // Moves its pipes, and gives the turn once it is decided.
  std::optional<JudgedTurn> Poll();

  // Polls until then, for a caller with only one bot. It gives up at `deadline`.
  std::optional<JudgedTurn> Await(absl::Time deadline = absl::InfiniteFuture());

  // Tells it how its match ended, and freezes it until the next, so that it uses no CPU.
  v1::BotLog EndMatch(uint32_t points, v1::DeathCause cause);
  // The same for a match that is void or has moved. If it is still thinking, it is stopped.
  v1::BotLog AbandonMatch();

  // Whether its process is there for another match.
  bool warm() const { return !out_.has_value(); }

  // What it held when last measured, with its files and our copy of them. That is 0 until it has
  // started.
  int64_t memory_bytes() const;

  // Kills it without waiting.
  void Stop();

  BotProcess& process() { return bot_->process(); }

 private:
  struct Question {
    TickNumber tick;
    std::string line;
  };

  SandboxedBot(Sandbox& sandbox, std::shared_ptr<const v1::BotFiles> built, Options options);

  absl::Status StartProcess();
  void StartAfresh();
  void AskNext();
  void WatchInput();
  bool thinking() const { return !out_ && (asked_ || !past_.empty()); }
  std::optional<JudgedTurn> TakeAnswers(bool asleep);
  JudgedTurn Judge(const PipedAnswer& answer, const TimeBudget::Charge& charge) const;
  bool PutOutForBreach();
  void OnExit(const absl::Status& exit);
  void PutOut(JudgedTurn::Outcome outcome, std::string why);

  Sandbox& sandbox_;
  const std::shared_ptr<const v1::BotFiles> built_;
  const int64_t built_bytes_;
  const Options options_;
  std::string run_;
  // An epoll set of its pipes and its alarm.
  Descriptor events_;
  bool watches_input_ = false;

  std::string match_lines_;
  uint32_t max_steps_ = 0;
  TimeBudget budget_;
  MatchLog log_;
  uint64_t printed_before_match_ = 0;
  // The machine's count when its process began.
  int64_t kills_for_memory_ = 0;
  // Whether its process has answered in an earlier match, and whether it has in this one.
  bool played_before_ = false;
  bool answered_ = false;
  // The first of `past_` has been shown to it, or else `present_` if a turn is asked for.
  std::deque<Question> past_;
  Question present_;
  Direction facing_ = Direction::kRight;
  bool asked_ = false;
  // What every turn is from now on, once it is out.
  std::optional<JudgedTurn> out_;

  std::shared_ptr<ConfinedCommand> command_;
  // Last, because it logs as it ends.
  std::optional<PipedBot> bot_;
};

}  // namespace darkforest
