#include "tools/sim/simulation.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "tools/pipes/bot_process.h"
#include "tools/sim/lineup.h"
#include "tools/sim/match_pool.h"

namespace darkforest {

absl::Status Simulate(const Simulation& simulation,
                      absl::FunctionRef<void(const SimulatedMatch&)> on_match) {
  MatchPool pool(simulation.settings,
                 std::min(ThreadsFor(simulation.lineup, simulation.threads), simulation.matches),
                 simulation.programs);
  for (const std::string& bot : simulation.lineup) DF_RETURN_IF_ERROR(pool.Prepare(bot));
  if (!simulation.replays.empty()) DF_RETURN_IF_ERROR(CreateFolder(simulation.replays));

  uint32_t begun = 0;
  const auto next = [&]() -> std::optional<MatchPlan> {
    if (begun == simulation.matches) return std::nullopt;
    MatchPlan plan = {simulation.lineup, simulation.first + begun++, simulation.seed};
    if (!simulation.replays.empty()) plan.replay = ReplayPath(simulation.replays, plan.number);
    return plan;
  };
  absl::Status failure;
  DF_RETURN_IF_ERROR(pool.Play(next, [&](const SimulatedMatch& match) {
    failure = CheckNoBotFailed(match, simulation);
    if (failure.ok()) on_match(match);
    return failure.ok();
  }));
  return failure;
}

uint32_t ThreadsFor(const std::vector<std::string>& bots, uint32_t threads) {
  // A program that is written for a contest may count on being the only copy in its seat.
  return threads == 0 && std::ranges::any_of(bots, IsExecProgram) ? 1 : threads;
}

std::string CommandToRepeat(const MatchPlan& plan, const Simulation& simulation) {
  std::string command = "darkforest sim";
  for (const std::string& entry : LineupEntries(plan.lineup)) {
    absl::StrAppend(&command, " --bot ", ShellWord(entry));
  }
  return absl::StrCat(command, simulation.flags, " --seed ", plan.seed, " --only ", plan.number);
}

std::string DescribeFailureToRepeat(const MatchPlan& plan, const BotFailure& failure,
                                    const Simulation& simulation) {
  return absl::StrCat(DescribeFailure(plan, failure), "\nTo play this match alone:\n  ",
                      CommandToRepeat(plan, simulation));
}

absl::Status CheckNoBotFailed(const SimulatedMatch& match, const Simulation& simulation) {
  if (match.failures.empty()) return absl::OkStatus();
  return Refusal(absl::StatusCode::kAborted, "bot_failed",
                 DescribeFailureToRepeat(match.plan, match.failures.front(), simulation));
}

std::filesystem::path ReplayPath(const std::filesystem::path& folder, uint32_t match) {
  return folder / absl::StrCat("match-", match, ".replay");
}

}  // namespace darkforest
