#include "tools/sim/sandboxed_program.h"

#include <utility>

#include "common/base/status.h"
#include "common/base/text.h"
#include "tools/bot_files/bot_files.h"
#include "tools/sandbox/build.h"

namespace darkforest {
namespace {

class SandboxedProgram : public SimProgram {
 public:
  explicit SandboxedProgram(std::unique_ptr<SandboxedBot> bot) : bot_(std::move(bot)) {}

  void BeginMatch(const MatchSetup& setup, const Match& /*match*/,
                  const MatchPlan& /*plan*/) override {
    bot_->BeginMatch(setup.settings(), setup.seats());
  }

  absl::StatusOr<Turn> Play(const Match& match, SeatNumber seat) override {
    using Outcome = JudgedTurn::Outcome;
    bot_->Show(match.ViewOf(seat));
    JudgedTurn judged = *bot_->Await();
    if (judged.out()) {
      return Refusal(judged.outcome == Outcome::kHung ? absl::StatusCode::kDeadlineExceeded
                                                      : absl::StatusCode::kAborted,
                     "bot_failed", judged.why);
    }
    Turn turn = {.chain = judged.chain,
                 .note = judged.note,
                 .thought = judged.cpu,
                 .over_time = judged.outcome == Outcome::kOverTime};
    if (judged.outcome == Outcome::kInvalidChain) {
      turn.refusals.invalid = 1;
      turn.refusal = "it " + judged.why;
    }
    return turn;
  }

  absl::Status EndMatch(const Match& match, SeatNumber seat) override {
    bot_->EndMatch(match.score(seat), match.fighter(seat).death.value_or(Death()).cause);
    return absl::OkStatus();
  }

  BotProcess& process() override { return bot_->process(); }

 private:
  const std::unique_ptr<SandboxedBot> bot_;
};

}  // namespace

absl::StatusOr<v1::BotFiles> BuildSandboxedProgram(Sandbox& sandbox, const std::string& path,
                                                   const v1::SubmissionSettings& limits) {
  DF_ASSIGN_OR_RETURN(GatheredBot bot, ReadBot(path, limits.upload_bytes()));
  DF_ASSIGN_OR_RETURN(BuildResult build, BuildInSandbox(sandbox, std::move(bot.files)));
  if (build.failure.empty()) return std::move(build.files);
  return Refusal(absl::StatusCode::kAborted, "build_failed", Printable(path), " cannot play. ",
                 build.failure, build.output.empty() ? "" : "\n", build.output);
}

absl::StatusOr<std::unique_ptr<SimProgram>> StartSandboxedProgram(
    Sandbox& sandbox, std::shared_ptr<const v1::BotFiles> built, SandboxedBot::Options options) {
  DF_ASSIGN_OR_RETURN(std::unique_ptr<SandboxedBot> bot,
                      SandboxedBot::Start(sandbox, std::move(built), std::move(options)));
  return std::make_unique<SandboxedProgram>(std::move(bot));
}

}  // namespace darkforest
