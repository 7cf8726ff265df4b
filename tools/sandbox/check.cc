#include "tools/sandbox/check.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "services/match/bots/house_bot.h"
#include "services/match/engine/match.h"
#include "tools/sandbox/sandboxed_bot.h"

namespace darkforest {
namespace {

constexpr uint32_t kTrialSeats = 4;
constexpr uint32_t kTrialTicks = 50;
constexpr SeatNumber kTriedSeat(0);

absl::StatusOr<JudgedTurn> AwaitTrialTurn(SandboxedBot& bot, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::optional<JudgedTurn> turn = bot.Await(absl::Now() + absl::Milliseconds(100));
    if (!turn) continue;
    if (turn->outcome != JudgedTurn::Outcome::kNotStarted) return *std::move(turn);
    return absl::UnavailableError("the bot " + turn->why);
  }
  return absl::CancelledError();
}

// Fills in the check's trial, and its failure if there is one.
absl::Status PlayTrial(SandboxedBot& bot, const MatchSetup& setup, const std::stop_token& stop,
                       v1::Check& check) {
  const Bytes32 seed = SeedFromNumber(1);
  Match match(setup, seed);
  BySeat<std::unique_ptr<HouseBot>> house_bots(setup.seats());
  for (const SeatNumber seat : match.all_seats()) {
    // Wanderers attack nobody, so the bot lives long enough to be tried.
    DF_ASSIGN_OR_RETURN(house_bots[seat], MakeHouseBot("wanderer", setup.rules(), seed, seat));
  }
  bot.BeginMatch(setup.settings(), setup.seats());
  bool played = false;
  while (!match.over() && match.alive(kTriedSeat) && match.tick().value() < kTrialTicks) {
    bot.Show(match.ViewOf(kTriedSeat));
    DF_ASSIGN_OR_RETURN(const JudgedTurn turn, AwaitTrialTurn(bot, stop));
    if (turn.out()) {
      check.set_failure(absl::StrCat("At tick ", match.tick().value(), " of its trial match, it ",
                                     turn.why, "."));
      break;
    }
    played = played || !turn.chain.empty();
    std::vector<Move> moves;
    for (const SeatNumber seat : match.all_seats()) {
      if (!match.alive(seat)) continue;
      const Chain chain =
          seat == kTriedSeat ? turn.chain : house_bots[seat]->Act(match.ViewOf(seat));
      if (!chain.empty()) moves.push_back({seat, chain});
    }
    match.Step({}, moves);
  }
  *check.mutable_trial() = bot.AbandonMatch();
  if (!played && check.failure().empty()) {
    check.set_failure("It lost every tick of its trial match. " + check.trial().lost(0).reason());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CheckedBot> CheckBot(Sandbox& sandbox, const v1::BotFiles& files,
                                    const v1::MatchSettings& settings,
                                    const v1::SubmissionSettings& limits,
                                    const std::stop_token& stop) {
  const uint32_t seats =
      settings.has_max_seats() ? std::min(settings.max_seats(), kTrialSeats) : kTrialSeats;
  DF_ASSIGN_OR_RETURN(const MatchSetup setup, MatchSetup::Compile(settings, seats));
  DF_ASSIGN_OR_RETURN(BuildResult build, BuildInSandbox(sandbox, files, stop));
  CheckedBot checked;
  checked.check.set_failure(build.failure);
  checked.check.set_build_output(build.output);
  if (!build.failure.empty()) return checked;

  const auto built = std::make_shared<const v1::BotFiles>(std::move(build.files));
  DF_ASSIGN_OR_RETURN(const std::unique_ptr<SandboxedBot> bot,
                      SandboxedBot::Start(sandbox, built, {.limits = limits, .trial = true}));
  DF_RETURN_IF_ERROR(PlayTrial(*bot, setup, stop, checked.check));
  if (checked.check.failure().empty()) checked.built = *built;
  return checked;
}

}  // namespace darkforest
