#include "tools/pipes/piped_bot.h"

#include "common/base/status.h"
#include "common/base/time_text.h"

namespace darkforest {

absl::StatusOr<PipedBot> PipedBot::Start(Launch launch) {
  launch.variables.emplace_back("DARKFOREST_PIPE=1");
  DF_ASSIGN_OR_RETURN(std::unique_ptr<BotProcess> process,
                      BotProcess::Start(std::move(launch), BotProcess::Streams::kPiped));
  return PipedBot(std::move(process));
}

void PipedBot::Show(const View& view, std::optional<uint32_t> left_ms) {
  line_.clear();
  AppendViewLine(view, left_ms, line_);
  ShowLine(view.tick, line_);
}

void PipedBot::ShowLine(TickNumber tick, absl::string_view line) {
  tick_ = tick;
  process_->Write(line);
}

absl::StatusOr<PipedAnswer> PipedBot::Await(absl::Time deadline) {
  for (bool may_come = true;; may_come = process_->Pump(deadline)) {
    while (const std::optional<absl::string_view> line = process_->TakeLine()) {
      if (const std::optional<PipedAnswer> answer = ParseAnswer(*line, tick_)) return *answer;
      if (!line->empty()) process_->Log(*line);
    }
    if (!may_come) return process_->ended() ? process_->Exited() : absl::DeadlineExceededError("");
  }
}

absl::Status NoAnswer(absl::Duration patience) {
  return Refusal(absl::StatusCode::kDeadlineExceeded, "bot_failed", "gave no answer for ",
                 FormatSpan(patience),
                 ". An answer is a line that starts with the view's tick, and it must be flushed; "
                 "if the bot is only slow, raise --bot-timeout");
}

}  // namespace darkforest
