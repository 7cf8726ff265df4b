#include "tools/sandbox/sandboxed_bot.h"

#include <poll.h>
#include <sys/epoll.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/game/bot_files.h"
#include "tools/sandbox/build.h"
#include "tools/sandbox/process_usage.h"

namespace darkforest {
namespace {

using Outcome = JudgedTurn::Outcome;

bool ChangeEvents(const Descriptor& events, int change, int descriptor, uint32_t awaited) {
  epoll_event event = {.events = awaited};
  return epoll_ctl(events.number(), change, descriptor, &event) == 0;
}

}  // namespace

SandboxedBot::SandboxedBot(Sandbox& sandbox, std::shared_ptr<const v1::BotFiles> built,
                           Options options)
    : sandbox_(sandbox),
      built_(std::move(built)),
      built_bytes_(SizeOf(*built_)),
      options_(std::move(options)),
      events_(epoll_create1(EPOLL_CLOEXEC)),
      budget_(options_.limits) {}

SandboxedBot::~SandboxedBot() = default;

absl::StatusOr<std::unique_ptr<SandboxedBot>> SandboxedBot::Start(
    Sandbox& sandbox, std::shared_ptr<const v1::BotFiles> built, Options options) {
  DF_ASSIGN_OR_RETURN(BotFolder commands, CommandsOf(*built));
  std::unique_ptr<SandboxedBot> bot(
      new SandboxedBot(sandbox, std::move(built), std::move(options)));
  bot->run_ = std::move(commands.run);
  bot->budget_.BeginMatch();
  DF_RETURN_IF_ERROR(bot->StartProcess());
  return bot;
}

absl::Status SandboxedBot::StartProcess() {
  std::shared_ptr<ConfinedCommand> command =
      sandbox_.Confine(built_, {.memory_bytes = options_.limits.memory_bytes()});
  kills_for_memory_ = KillsForMemory(options_.vmstat);
  budget_.RestartClock();
  command->LimitCpu(budget_.cpu_limit());
  Launch launch = {.command = run_, .supervisor = command};
  if (options_.trial) launch.variables.emplace_back("DARKFOREST_TRIAL=1");
  launch.on_log = [this](absl::string_view line) {
    log_.AddLine(line);
    if (options_.on_log) options_.on_log(line);
  };
  DF_ASSIGN_OR_RETURN(PipedBot bot, PipedBot::Start(std::move(launch)));
  for (const int each : {bot.process().output(), bot.process().errors(), command->alarm()}) {
    if (!ChangeEvents(events_, EPOLL_CTL_ADD, each, EPOLLIN)) {
      return absl::ErrnoToStatus(errno, "cannot wait for a bot");
    }
  }
  bot_ = std::move(bot);
  command_ = std::move(command);
  watches_input_ = played_before_ = false;
  printed_before_match_ = 0;
  out_.reset();
  return absl::OkStatus();
}

void SandboxedBot::StartAfresh() {
  if (const absl::Status started = StartProcess(); !started.ok()) {
    PutOut(Outcome::kNotStarted, absl::StrCat("could not be started: ", started.message()));
  }
}

void SandboxedBot::BeginMatch(const v1::MatchSettings& settings, uint32_t seats) {
  match_lines_ = MatchLines(settings, seats);
  max_steps_ = settings.max_steps();
  budget_.BeginMatch();
  played_before_ = std::exchange(answered_, false) || played_before_;
  printed_before_match_ = process().printed();
  if (out_) {
    process().End();
    log_ = {};
    out_.reset();
    StartAfresh();
    if (out_) return;
  }
  command_->LimitCpu(budget_.cpu_limit());
  command_->SetFrozen(false);
  process().Write(match_lines_);
  WatchInput();
}

void SandboxedBot::ShowPast(const View& view) {
  if (out_) return;
  Question& question = past_.emplace_back(Question{view.tick});
  AppendViewLine(view, 0, question.line);
  if (past_.size() == 1) AskNext();
}

void SandboxedBot::Show(const View& view) {
  present_.tick = view.tick;
  facing_ = view.facing;
  asked_ = true;
  log_.AddTick();
  if (out_) return command_->RingAlarm();
  present_.line.clear();
  AppendViewLine(view, options_.limits.tick_cpu_ms(), present_.line);
  if (past_.empty()) AskNext();
}

void SandboxedBot::AskNext() {
  command_->SetAwaited(thinking());
  if (!thinking()) return;
  const Question& question = past_.empty() ? present_ : past_.front();
  bot_->ShowLine(question.tick, question.line);
  WatchInput();
}

void SandboxedBot::WatchInput() {
  const bool waiting = !out_ && !process().all_written();
  if (std::exchange(watches_input_, waiting) == waiting) return;
  ChangeEvents(events_, waiting ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, process().input(), EPOLLOUT);
}

std::optional<JudgedTurn> SandboxedBot::Poll() {
  // A bot that sleeps because we have yet to move its pipes, or to read its answer, is not at
  // fault. So the pipes are moved before we look, and the answer is sought afterwards.
  bool asleep = false;
  if (command_->TakeAlarm() && thinking()) {
    process().Pump(absl::InfinitePast());
    asleep = command_->Asleep();
  }
  std::optional<JudgedTurn> turn;
  if (thinking()) {
    turn = TakeAnswers(asleep);
  } else {
    process().LogPending();
    if (!out_ && process().ended()) OnExit(process().Exited());
  }
  if (process().printed() - printed_before_match_ > kMostPrintedBytes) {
    PutOut(Outcome::kCrashed,
           absl::StrCat("printed more than ", FormatSize(kMostPrintedBytes), " in one match"));
  }
  WatchInput();
  if (asked_ && out_) turn = out_;
  if (!turn) return std::nullopt;
  asked_ = false;
  command_->SetAwaited(false);
  if (turn->outcome != Outcome::kAnswered) log_.AddLoss(present_.tick, turn->why, turn->out());
  return turn;
}

std::optional<JudgedTurn> SandboxedBot::TakeAnswers(bool asleep) {
  while (thinking()) {
    const absl::StatusOr<PipedAnswer> answer = bot_->Await(absl::InfinitePast());
    if (absl::IsDeadlineExceeded(answer.status())) break;
    asleep = false;
    if (!answer.ok()) {
      OnExit(answer.status());
      break;
    }
    const TimeBudget::Charge charge = budget_.AddAnswer(command_->Measure());
    if (PutOutForBreach()) break;
    command_->LimitCpu(budget_.cpu_limit());
    if (std::exchange(answered_, true)) log_.AddCpuOfTick(charge.cpu);
    if (past_.empty()) return Judge(*answer, charge);
    past_.pop_front();
    AskNext();
  }
  if (asleep && !budget_.AddSleep(kSleepSample)) {
    PutOut(Outcome::kHung,
           absl::StrCat("hung: it slept or blocked for more than ", FormatSpan(budget_.overtime()),
                        " beyond its time. An answer is a line that starts with the view's tick, "
                        "and it must be flushed"));
  }
  return std::nullopt;
}

JudgedTurn SandboxedBot::Judge(const PipedAnswer& answer, const TimeBudget::Charge& charge) const {
  JudgedTurn turn = {.note = answer.note, .cpu = charge.cpu};
  if (charge.cpu > charge.allowed) {
    turn.outcome = Outcome::kOverTime;
    turn.why = absl::StrCat("used more than ", FormatSpan(charge.allowed), " of CPU time");
  } else if (const auto chain = ChainOf(answer, facing_, max_steps_); chain.ok()) {
    turn.chain = *chain;
  } else {
    turn.outcome = Outcome::kInvalidChain;
    turn.why = "gave the chain " + DescribeRefusal(answer.chain, SentenceOf(chain.status()));
  }
  return turn;
}

bool SandboxedBot::PutOutForBreach() {
  if (command_->breach() == ConfinedCommand::Breach::kMemory) {
    PutOut(
        Outcome::kCrashed,
        absl::StrCat("used more than ", FormatSize(options_.limits.memory_bytes()), " of memory"));
  } else if (command_->breach() == ConfinedCommand::Breach::kCpu) {
    PutOut(Outcome::kHung, absl::StrCat("hung: it used more than ", FormatSpan(budget_.overtime()),
                                        " of CPU time beyond what its ticks allow"));
  }
  return out_.has_value();
}

void SandboxedBot::OnExit(const absl::Status& exit) {
  if (const absl::Status started = command_->start_status(); !started.ok()) {
    return PutOut(Outcome::kNotStarted,
                  Printable(absl::StrCat("could not be started: ", started.message(), ". ",
                                         process().LastOutput())));
  }
  if (PutOutForBreach()) return;
  if (answered_ || !played_before_) {
    // The count tells the kernel's SIGKILL from the bot's own.
    if (process().End() == 128 + SIGKILL && KillsForMemory(options_.vmstat) > kills_for_memory_) {
      return PutOut(Outcome::kNotStarted,
                    "was killed, and this machine has run out of memory since it started");
    }
    return PutOut(Outcome::kCrashed, std::string(SentenceOf(exit)));
  }
  // It may have ended over its last match, which should not cost it this one.
  StartAfresh();
  if (out_) return;
  process().Write(match_lines_);
  AskNext();
}

void SandboxedBot::PutOut(Outcome outcome, std::string why) {
  if (!out_) out_ = {.outcome = outcome, .why = std::move(why)};
  past_.clear();
  command_->Dismiss();
}

std::optional<JudgedTurn> SandboxedBot::Await(absl::Time deadline) {
  do {
    pollfd readable = {descriptor(), POLLIN};
    poll(&readable, 1,
         std::clamp<int64_t>(absl::ToInt64Milliseconds(deadline - absl::Now()), 0, 60'000));
    if (std::optional<JudgedTurn> turn = Poll()) return turn;
  } while (absl::Now() < deadline);
  return std::nullopt;
}

v1::BotLog SandboxedBot::EndMatch(uint32_t points, v1::DeathCause cause) {
  if (!out_ && !thinking()) process().Write(EndLine(points, cause));
  return AbandonMatch();
}

v1::BotLog SandboxedBot::AbandonMatch() {
  // What waits to be written to a bot that never reads must not pile up from match to match.
  if (thinking() || !process().all_written()) Stop();
  asked_ = false;
  command_->SetAwaited(false);
  command_->SetFrozen(true);
  process().LogPending();
  WatchInput();
  return log_.Take();
}

int64_t SandboxedBot::memory_bytes() const {
  const int64_t measured = command_->memory_bytes();
  return measured == 0 ? 0 : measured + built_bytes_;
}

void SandboxedBot::Stop() {
  PutOut(Outcome::kCrashed, "was stopped");
  if (asked_) command_->RingAlarm();
}

}  // namespace darkforest
