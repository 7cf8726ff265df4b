#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "clients/cpp/bot_loop.h"
#include "tools/pipes/piped_bot.h"

namespace darkforest {

// A piped bot that plays over the network, as any other bot does. A program that ends or hangs is
// started again, and shown the match so far.
class PipedPlayer : public Bot {
 public:
  struct Options {
    Launch launch;
    // How long a program may leave a view unanswered after its tick has closed.
    absl::Duration patience = absl::Seconds(15);
    // The least time between two starts.
    absl::Duration restart_pause = absl::Seconds(1);
    // Ends any wait. The player requests it too, if it gives up.
    std::stop_source stop;
    // Told of each failure that it goes on from.
    std::function<void(const std::string& words)> on_failure = [](const std::string&) {};
  };

  explicit PipedPlayer(Options options) : options_(std::move(options)) {}

  // Starts the program ahead of its first match. Fails if it exits at once.
  absl::Status Start();

  // Not OK once it has given up on a program that fails again and again and has never answered.
  const absl::Status& status() const { return status_; }

  absl::Status BeginMatch(const v1::Seated& seated) override;
  void CatchUp(const v1::View& view) override;
  // Needs BotOptions::read_ahead, for the time that is left to be true.
  std::string Answer(const v1::View& view) override;
  void EndMatch(uint32_t points, v1::DeathCause cause) override;

 private:
  absl::Status StartProgram();
  // Shows the program every view that it lacks, and gives its chain for the last.
  std::string ShowViews(absl::Time closes);
  absl::StatusOr<std::string> ShowNextView(absl::Time closes);
  void Fail(const absl::Status& status);
  absl::Status Failure(const absl::Status& status) const;

  Options options_;
  std::optional<PipedBot> bot_;
  absl::Time started_ = absl::InfinitePast();
  bool has_answered_ = false;
  int failures_ = 0;
  absl::Status status_;

  // Of the present match; empty between matches.
  std::string match_lines_;
  std::vector<v1::View> views_;
  // How many of the views the running program has answered.
  size_t answered_ = 0;
  // Whether it was started again, and has yet to get past the view at which it failed.
  bool recovering_ = false;
};

}  // namespace darkforest
