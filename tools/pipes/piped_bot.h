#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/match/engine/view.h"
#include "tools/pipes/bot_process.h"
#include "tools/pipes/line_protocol.h"

namespace darkforest {

// A running program that speaks the line protocol. Write its MatchLines and its EndLine to
// process(), and between them Show each view and Await its answer.
class PipedBot {
 public:
  // The program is told that it is piped in DARKFOREST_PIPE.
  static absl::StatusOr<PipedBot> Start(Launch launch);

  // The last view must have been answered.
  void Show(const View& view, std::optional<uint32_t> left_ms);
  // The same for a line from AppendViewLine.
  void ShowLine(TickNumber tick, absl::string_view line);

  // The answer to the view, which lasts until the next call. Any other line goes to the log. Fails
  // with `bot_failed` if the program has ended, and with kDeadlineExceeded, after which it may be
  // awaited again, if there is none by `deadline`.
  absl::StatusOr<PipedAnswer> Await(absl::Time deadline);

  BotProcess& process() { return *process_; }

 private:
  explicit PipedBot(std::unique_ptr<BotProcess> process) : process_(std::move(process)) {}

  std::unique_ptr<BotProcess> process_;
  TickNumber tick_;
  // Kept for its memory.
  std::string line_;
};

// A `bot_failed`, with kDeadlineExceeded, for a program that has left a view unanswered so long.
absl::Status NoAnswer(absl::Duration patience);

}  // namespace darkforest
