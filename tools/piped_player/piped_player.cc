#include "tools/piped_player/piped_player.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cpp/client_options.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "services/match/engine/messages.h"

namespace darkforest {
namespace {

// Long enough for a shell to find that there is no such command.
constexpr absl::Duration kWatchAtStart = absl::Milliseconds(300);
constexpr absl::Duration kCheckStopEvery = absl::Milliseconds(100);
constexpr int kMostFailuresWithNoAnswer = 3;

}  // namespace

absl::Status PipedPlayer::Start() {
  DF_RETURN_IF_ERROR(StartProgram());
  BotProcess& process = bot_->process();
  while (process.Pump(started_ + kWatchAtStart)) process.LogPending();
  return process.ended() ? Failure(process.Exited()) : absl::OkStatus();
}

absl::Status PipedPlayer::StartProgram() {
  SleepUnlessStopped(
      std::max(started_ + options_.restart_pause - absl::Now(), absl::ZeroDuration()),
      options_.stop.get_token());
  started_ = absl::Now();
  answered_ = 0;
  DF_ASSIGN_OR_RETURN(bot_, PipedBot::Start(options_.launch));
  bot_->process().Write(match_lines_);
  return absl::OkStatus();
}

absl::Status PipedPlayer::BeginMatch(const v1::Seated& seated) {
  match_lines_ = MatchLines(seated.settings(), seated.seats());
  views_.clear();
  answered_ = 0;
  recovering_ = false;
  if (!bot_) return StartProgram();
  BotProcess& process = bot_->process();
  process.Write(match_lines_);
  // A large map does not fit in the pipe, and the time before tick 0 is for reading it.
  const absl::Time deadline = absl::Now() + options_.restart_pause;
  while (!process.all_written() && process.Pump(deadline)) process.LogPending();
  return absl::OkStatus();
}

void PipedPlayer::CatchUp(const v1::View& view) {
  views_.push_back(view);
  // A program that is down is started for a tick that is still open.
  if (bot_) ShowViews(absl::InfinitePast());
}

std::string PipedPlayer::Answer(const v1::View& view) {
  views_.push_back(view);
  return ShowViews(absl::Now() + absl::Milliseconds(view.answer_within_ms()));
}

std::string PipedPlayer::ShowViews(absl::Time closes) {
  std::string chain;
  while (answered_ < views_.size() && !options_.stop.stop_requested()) {
    const bool is_last = bot_ && answered_ + 1 == views_.size();
    absl::StatusOr<std::string> answer = ShowNextView(is_last ? closes : absl::InfinitePast());
    if (!answer.ok()) Fail(answer.status());
    if (answer.ok() && is_last) chain = *std::move(answer);
  }
  recovering_ = false;
  return chain;
}

absl::StatusOr<std::string> PipedPlayer::ShowNextView(absl::Time closes) {
  if (!bot_) {
    DF_RETURN_IF_ERROR(StartProgram());
    return "";
  }
  DF_ASSIGN_OR_RETURN(const View view, ReadView(views_[answered_]));
  const absl::Duration left = std::max(closes - absl::Now(), absl::ZeroDuration());
  bot_->Show(view, absl::ToInt64Milliseconds(left));
  const absl::Time hung = absl::Now() + left + options_.patience;
  while (absl::Now() < hung) {
    if (options_.stop.stop_requested()) return "";
    const absl::StatusOr<PipedAnswer> answer = bot_->Await(absl::Now() + kCheckStopEvery);
    if (absl::IsDeadlineExceeded(answer.status())) continue;
    if (!answer.ok()) return answer.status();
    has_answered_ = true;
    ++answered_;
    // The chain goes into a message, whose text must be UTF-8 and of a size that a server takes.
    return Printable(FirstCharacters(answer->chain, limits::kChainTextBytes + 1));
  }
  return NoAnswer(options_.patience);
}

void PipedPlayer::Fail(const absl::Status& status) {
  const uint32_t tick = views_[answered_].tick();
  bot_.reset();
  answered_ = 0;
  if (!has_answered_ && ++failures_ == kMostFailuresWithNoAnswer) {
    status_ = Failure(status);
    options_.stop.request_stop();
    return;
  }
  // If the same views bring it down twice, they would do so for the rest of the match.
  const bool again = std::exchange(recovering_, true);
  if (again) views_.clear();
  options_.on_failure(absl::StrCat("at tick ", tick, ", `", options_.launch.command, "` ",
                                   SentenceOf(status), ". Starting it again",
                                   again ? " at the next tick, without the earlier views." : "."));
}

absl::Status PipedPlayer::Failure(const absl::Status& status) const {
  return Refusal(absl::StatusCode::kAborted, "bot_failed", "`", options_.launch.command,
                 "` has never answered a view, and ", SentenceOf(status));
}

void PipedPlayer::EndMatch(uint32_t points, v1::DeathCause cause) {
  if (bot_ && !match_lines_.empty()) bot_->process().Write(EndLine(points, cause));
  match_lines_.clear();
}

}  // namespace darkforest
