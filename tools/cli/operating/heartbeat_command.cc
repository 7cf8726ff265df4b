#include <string>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/operating/commands.h"

namespace darkforest::cli {
namespace {

std::string DescribeRecorded(const v1::SeasonHeartbeat& beat) {
  if (beat.lapses() == 0) return beat.ended() ? "recorded the end" : "nothing was due";
  return absl::StrCat("recorded ", Counted(beat.lapses(), "lapse"),
                      beat.ended() ? " and the end" : "");
}

class HeartbeatCommand : public Command {
  Usage Describe(CLI::App& /*app*/) override {
    return {.summary = "Record the missed deadlines and season ends that are due",
            .details =
                "This is what cron runs. It covers every season unless one is named, needs "
                "no token, and fails if the registry does not answer. When it runs never "
                "changes a result.",
            .examples = {"darkforest heartbeat --registry contest.example.org:7410"},
            .reach = Reach::kStranger};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Stranger());
    DF_ASSIGN_OR_RETURN(const v1::HeartbeatResponse response, registry.Heartbeat());
    std::string text;
    for (const v1::SeasonHeartbeat& beat : response.seasons()) {
      const v1::Season& season = beat.season();
      absl::StrAppend(&text, "season ", season.id(), ", ", Printable(season.settings().name()),
                      ": ", DescribeRecorded(beat), "; ", DescribeState(season), "\n");
    }
    context.Print(response, text.empty() ? "The registry is up, and has no seasons." : text);
    return absl::OkStatus();
  }
};

}  // namespace

void AddHeartbeatCommand(CommandList& commands) { commands.Add<HeartbeatCommand>("heartbeat"); }

}  // namespace darkforest::cli
