#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "common/base/status.h"
#include "common/wording/wording.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/analysis/replay_file.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/progress_bar.h"
#include "tools/replay_fetcher/replay_fetcher.h"
#include "tools/report/report_builder.h"

namespace darkforest::cli {
namespace {

std::string OneIn(double chance) {
  return chance < 1e-9 ? "under 1 in a billion" : absl::StrFormat("1 in %.0f", 1 / chance);
}

std::string PackFlowTable(const v1::ConductReport& report, uint32_t fewest_matches, bool all) {
  const std::string often = absl::StrCat(Counted(fewest_matches, "match", "matches"), " or more",
                                         all ? "" : ", and more often than chance explains");
  if (report.pack_flows().empty()) {
    return absl::StrCat("Nobody picked up the same player's pack in ", often, ".\n");
  }
  Table table({"Taker", "Pack of", ">By chance", ">Matches", ">Expected", ">Of shared", ">Flags",
               ">Own kills", ">Returned"});
  for (const v1::PackFlow& flow : report.pack_flows()) {
    table.AddRow(flow.taker().name(), flow.giver().name(), OneIn(flow.chance()), flow.matches(),
                 absl::StrFormat("%.1f", flow.expected()), flow.shared_matches(), flow.flags(),
                 flow.kills(), flow.returned());
  }
  return absl::StrCat("Who picked up whose pack in ", often, ":\n", table.ToText(), "Among ",
                      Counted(report.pairs(), "pair"), ", one may reach 1 in ", report.pairs(),
                      " by luck. Watch the replays before you judge.\n");
}

std::string ChainCountTable(const v1::ConductReport& report) {
  Table table({"Player", ">Matches", ">Ticks", ">Accepted", ">Late", ">Invalid", ">Not first"});
  for (const v1::ChainCounts& counts : report.chains()) {
    table.AddRow(counts.player().name(), counts.matches(), counts.ticks(), counts.accepted(),
                 counts.late(), counts.invalid(), counts.not_first());
  }
  return absl::StrCat("Chains:\n", table.ToText());
}

class ReportCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &paths_,
              "Replay files of one season, to read in place of the registry's");
    AddOption(app, "--min-matches N", &fewest_matches_,
              "List two players once it has happened in this many matches");
    AddOption(app, "--all", &all_, "Also list the pairs that chance explains");
    return {.summary = "List who keeps picking up whose packs, and whose chains are refused",
            .details =
                "An extra account feeds flags to a main one by dying beside it. This reads "
                "every replay of the season, or the files given.",
            .examples = {"darkforest report", "darkforest report replays/*.replay"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    DF_RETURN_IF_ERROR(paths_.empty() ? AddSeason(context) : AddFiles());
    v1::ConductReport report = builder_.Report(
        fewest_matches_, all_ ? ReportBuilder::Flows::kAll : ReportBuilder::Flows::kUnlikely);
    report.set_pruned_matches(pruned_);
    const std::string left_out =
        pruned_ > 0 ? absl::StrCat(", without ", pruned_, " whose replays were pruned") : "";
    context.Print(
        report,
        absl::StrCat("From ", Counted(report.matches(), "match", "matches"), left_out, ".\n\n",
                     PackFlowTable(report, fewest_matches_, all_), "\n", ChainCountTable(report)));
    return absl::OkStatus();
  }

  absl::Status AddSeason(const Context& context) {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Registry());
    v1::ListMatchesRequest request;
    request.set_state(v1::MATCH_STATE_SCORED);
    DF_ASSIGN_OR_RETURN(const v1::ListMatchesResponse scored, registry.AllMatches(request));
    ReplayFetcher replays(registry);
    for (const v1::Match& match : scored.matches()) {
      if (match.has_replay()) replays.Want(match.number());
    }
    ProgressBar progress("matches", scored.matches_size());
    for (const v1::Match& match : scored.matches()) {
      progress.Advance();
      if (!match.has_replay()) {
        ++pruned_;
        continue;
      }
      DF_ASSIGN_OR_RETURN(const ReplayFile file, replays.Next());
      absl::StatusOr<Replay> replay = DecodeReplay(file.bytes);
      // The list has the players' present names.
      if (replay.ok() && replay->header.seats_size() == match.seats_size()) {
        *replay->header.mutable_seats() = match.seats();
      }
      DF_RETURN_IF_ERROR(At(absl::StrCat("match ", match.number()),
                            replay.ok() ? builder_.Add(*replay) : replay.status()));
    }
    return absl::OkStatus();
  }

  absl::Status AddFiles() {
    ProgressBar progress("matches", paths_.size());
    for (const std::string& path : paths_) {
      progress.Advance();
      DF_ASSIGN_OR_RETURN(const Replay replay, ReadReplayFile(path));
      DF_RETURN_IF_ERROR(At(path, builder_.Add(replay)));
    }
    return absl::OkStatus();
  }

  std::vector<std::string> paths_;
  uint32_t fewest_matches_ = 2;
  bool all_ = false;
  ReportBuilder builder_;
  uint32_t pruned_ = 0;
};

}  // namespace

void AddReportCommand(CommandList& commands) { commands.Add<ReportCommand>("report"); }

}  // namespace darkforest::cli
