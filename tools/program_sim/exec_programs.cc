#include "tools/program_sim/exec_programs.h"

#include <sys/eventfd.h>

#include <cerrno>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/system/entropy.h"
#include "services/match/engine/messages.h"
#include "services/match/host/players.h"
#include "tools/pipes/descriptor.h"
#include "tools/program_sim/private_season.h"

namespace darkforest {
namespace {

// Carries a simulation's calls to a RemoteSeat on the server's loop, and waits for its answers.
class ExecProgram : public SimProgram {
 public:
  ExecProgram(std::shared_ptr<PrivateSeason> season, absl::Duration patience)
      : season_(std::move(season)), patience_(patience) {}

  ~ExecProgram() override {
    if (player_.seat == nullptr) return;
    DismissSeat();
    process_.reset();
    season_->Leave(player_);
  }

  absl::Status Start(Launch launch) {
    if (!wake_.open()) return absl::ErrnoToStatus(errno, "cannot make an eventfd");
    DF_ASSIGN_OR_RETURN(player_, season_->Join([this](Turn turn) { Deliver(std::move(turn)); }));
    launch.variables.insert(launch.variables.end(), player_.variables.begin(),
                            player_.variables.end());
    // Otherwise a Python program that hangs takes what it last printed with it.
    launch.variables.emplace_back("PYTHONUNBUFFERED=1");
    DF_ASSIGN_OR_RETURN(process_,
                        BotProcess::Start(std::move(launch), BotProcess::Streams::kLogged));
    return absl::OkStatus();
  }

  void BeginMatch(const MatchSetup& setup, const Match& match, const MatchPlan& plan) override {
    setup_ = &setup;
    lineup_ = plan.lineup;
    v1::Assignment assignment = season_->Assignment();
    assignment.set_match(plan.number);
    // One program may play two matches of one number, and it tells them apart by this.
    assignment.set_seed_hash(AsString(SystemSeed()));
    v1::Seated seated;
    *seated.mutable_settings() = setup.settings();
    seated.set_seats(setup.seats());
    season_->loop().PostAndWait([&] {
      player_.seat->Begin(std::move(assignment), std::move(seated), {match, EventLoop::Now()});
    });
  }

  absl::StatusOr<Turn> Play(const Match& match, SeatNumber seat) override {
    v1::View view;
    FillView(match.ViewOf(seat), view);
    view.set_answer_within_ms(setup_->settings().tick_ms());
    season_->loop().Post(
        [seat = player_.seat, view = std::move(view)]() mutable { seat->Ask(std::move(view)); });
    if (!silent_since_) {
      silent_since_ = match.tick();
      silence_ = absl::ZeroDuration();
    }
    DF_ASSIGN_OR_RETURN(Turn turn, Await());
    if (turn.thought || !turn.refusal.empty()) silent_since_.reset();
    return turn;
  }

  // A program that has gone silent may hang, which must not be blamed on its next match.
  absl::Status EndMatch(const Match& match, SeatNumber seat) override {
    season_->loop().Post([seat = player_.seat, ending = EndingOf(match, seat),
                          confirm = silent_since_.has_value()] { seat->End(ending, confirm); });
    if (silent_since_) DF_RETURN_IF_ERROR(Await().status());
    silent_since_.reset();
    return absl::OkStatus();
  }

  std::optional<TickNumber> silent_since() const override { return silent_since_; }

  void Dismiss() override {
    DismissSeat();
    process_->Dismiss();
  }

  BotProcess& process() override { return *process_; }

 private:
  void DismissSeat() {
    season_->loop().Post([seat = player_.seat] { seat->Dismiss(); });
  }

  void Deliver(Turn turn) {
    const std::lock_guard lock(mutex_);
    delivered_ = std::move(turn);
    eventfd_write(wake_.number(), 1);
  }

  absl::StatusOr<Turn> Await() {
    const absl::Time began = absl::Now();
    for (bool may_come = true; may_come;) {
      may_come = process_->Pump(began + patience_ - silence_, wake_.number());
      if (eventfd_t count = 0; eventfd_read(wake_.number(), &count) != 0) continue;
      silence_ += absl::Now() - began;
      const std::lock_guard lock(mutex_);
      return std::move(delivered_);
    }
    if (process_->ended()) return process_->Exited();
    const char* lacking = nullptr;
    season_->loop().PostAndWait([&] { lacking = player_.seat->Lacking(); });
    return Refusal(absl::StatusCode::kDeadlineExceeded, "bot_failed", "did not ",
                   lacking != nullptr ? lacking : "send a chain", " for ", FormatSpan(patience_),
                   "; if it is only slow, raise --bot-timeout");
  }

  v1::PlayResponse EndingOf(const Match& match, SeatNumber seat) const {
    const std::optional<SeatNumber> killer = match.fighter(seat).death.value_or(Death()).killer;
    return host::EndingOf(match, seat, killer ? Printable(lineup_[killer->value()]) : "");
  }

  const std::shared_ptr<PrivateSeason> season_;
  const absl::Duration patience_;
  PrivateSeason::Player player_;
  std::unique_ptr<BotProcess> process_;
  const MatchSetup* setup_ = nullptr;
  std::vector<std::string> lineup_;
  // The first tick since which it has sent nothing, and how long it has been waited for since.
  std::optional<TickNumber> silent_since_;
  absl::Duration silence_;

  // Readable once the loop has set `delivered_`.
  const Descriptor wake_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex_;
  Turn delivered_;
};

struct LazySeason {
  absl::StatusOr<std::shared_ptr<PrivateSeason>> Get(const v1::MatchSettings& settings) {
    const std::lock_guard lock(mutex);
    if (!season) {
      DF_ASSIGN_OR_RETURN(season, PrivateSeason::Start(settings));
    }
    return season;
  }

  std::mutex mutex;
  std::shared_ptr<PrivateSeason> season;
};

}  // namespace

ProgramStarter ExecProgramStarter(v1::MatchSettings settings) {
  return
      [settings = std::move(settings), lazy = std::make_shared<LazySeason>()](
          Launch launch, absl::Duration patience) -> absl::StatusOr<std::unique_ptr<SimProgram>> {
        DF_ASSIGN_OR_RETURN(std::shared_ptr<PrivateSeason> season, lazy->Get(settings));
        auto program = std::make_unique<ExecProgram>(std::move(season), patience);
        DF_RETURN_IF_ERROR(program->Start(std::move(launch)));
        return program;
      };
}

}  // namespace darkforest
