#include "tools/sim/simulation.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "tools/sim/lineup.h"
#include "tools/sim/match_pool.h"

namespace darkforest {

absl::Status Simulate(const Simulation& simulation,
                      absl::FunctionRef<void(const SimulatedMatch&)> on_match) {
  // A program that is written for a contest may count on being the only copy in its seat.
  const bool alone =
      simulation.threads == 0 && std::ranges::any_of(simulation.lineup, IsExecProgram);
  MatchPool pool(simulation.settings, alone ? 1 : std::min(simulation.threads, simulation.matches),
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
    if (match.failures.empty()) {
      on_match(match);
    } else {
      failure = Refusal(absl::StatusCode::kAborted, "bot_failed",
                        DescribeFailure(match.plan, match.failures.front()),
                        "\nTo play this match alone:\n  ", simulation.command, " --only ",
                        match.plan.number);
    }
    return failure.ok();
  }));
  return failure;
}

std::filesystem::path ReplayPath(const std::filesystem::path& folder, uint32_t match) {
  return folder / absl::StrCat("match-", match, ".replay");
}

}  // namespace darkforest
