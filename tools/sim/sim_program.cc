#include "tools/sim/sim_program.h"

#include <utility>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "tools/pipes/piped_bot.h"

namespace darkforest {
namespace {

class PipedProgram : public SimProgram {
 public:
  PipedProgram(PipedBot bot, absl::Duration patience) : bot_(std::move(bot)), patience_(patience) {}

  void BeginMatch(const MatchSetup& setup, const Match& /*match*/,
                  const MatchPlan& /*plan*/) override {
    if (std::exchange(setup_, &setup) != &setup) {
      match_lines_ = MatchLines(setup.settings(), setup.seats());
    }
    process().Write(match_lines_);
  }

  // A slow answer still counts, so that no result depends on how busy the machine is.
  absl::StatusOr<Turn> Play(const Match& match, SeatNumber seat) override {
    const absl::Time shown = absl::Now();
    bot_.Show(match.ViewOf(seat), setup_->settings().tick_ms());
    const absl::StatusOr<PipedAnswer> answer = bot_.Await(shown + patience_);
    if (!answer.ok()) {
      return absl::IsDeadlineExceeded(answer.status()) ? NoAnswer(patience_) : answer.status();
    }
    Turn turn = {.note = answer->note, .thought = absl::Now() - shown};
    if (const auto chain = ChainOf(*answer, match.fighter(seat).facing, match.rules().max_steps);
        chain.ok()) {
      turn.chain = *chain;
    } else {
      turn.refusals.invalid = 1;
      turn.refusal = DescribeRefusal(answer->chain, SentenceOf(chain.status()));
    }
    return turn;
  }

  absl::Status EndMatch(const Match& match, SeatNumber seat) override {
    process().Write(EndLine(match.score(seat), match.fighter(seat).death.value_or(Death()).cause));
    return absl::OkStatus();
  }

  BotProcess& process() override { return bot_.process(); }

 private:
  PipedBot bot_;
  const absl::Duration patience_;
  const MatchSetup* setup_ = nullptr;
  std::string match_lines_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SimProgram>> StartPipedProgram(Launch launch,
                                                              absl::Duration patience) {
  DF_ASSIGN_OR_RETURN(PipedBot bot, PipedBot::Start(std::move(launch)));
  return std::make_unique<PipedProgram>(std::move(bot), patience);
}

}  // namespace darkforest
