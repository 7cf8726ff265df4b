#include <string>

#include "common/base/bytes.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/wording/wording.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/playback.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/analysis/replay_file.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/retelling/transcript.h"

namespace darkforest::cli {
namespace {

std::string DescribeEnding(const v1::SeatResult& ending) {
  if (!ending.has_death()) return "survived";
  const v1::Death& death = ending.death();
  return absl::StrCat(
      "died in tick ", death.tick(), ": ", NameOf(death.cause()),
      death.has_killer_seat() ? absl::StrCat(" by seat ", death.killer_seat()) : "");
}

std::string DescribeVerified(const v1::ReplayHeader& header) {
  Table table({">Seat", "Player", ">Points", ">Kills", "Ending"});
  for (int seat = 0; seat < header.seats_size(); ++seat) {
    const v1::SeatResult& ending = header.result().seats(seat);
    table.AddRow(seat, header.seats(seat).name(), ending.score(), ending.kills(),
                 DescribeEnding(ending));
  }
  return absl::StrCat(
      "Match ", header.match(),
      header.season() == 0 ? " of a simulation" : absl::StrCat(" of season ", header.season()),
      " is sound: its seed and ", Counted(header.result().ticks(), "tick"),
      " give this result.\nSeed hash: ", ToHex(AsView(Sha256({header.seed()}))), "\n",
      table.ToText());
}

class ReplayVerifyCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &path_, "The replay")->required();
    return {.summary = "Play a replay again from its seed, and check its result",
            .details =
                "This shows that the file agrees with itself. `darkforest audit` also shows "
                "that it is the one that the season published.",
            .examples = {"darkforest replay verify last.replay"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const Replay replay, ReadReplayWithPresentNames(context, path_));
    DF_RETURN_IF_ERROR(At(path_, VerifyReplay(replay)));
    context.Print(replay.header, DescribeVerified(replay.header));
    return absl::OkStatus();
  }

  std::string path_;
};

class ReplayExportCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &path_, "The replay")->required();
    AddOption(app, "--full", &full_, "Add the match's settings and who sat where");
    return {.summary = "Print a replay as JSON, with every view, chain and death",
            .details = "Each `player` in it is a seat, counted from 0.",
            .examples = {"darkforest replay export last.replay > last.json"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const Replay replay, ReadReplayWithPresentNames(context, path_));
    const auto extent = full_ ? TranscriptExtent::kWithSettingsAndSeats : TranscriptExtent::kPlay;
    return At(path_, WriteTranscript(replay, extent, PrintLines));
  }

  std::string path_;
  bool full_ = false;
};

}  // namespace

void AddReplayFileCommands(CommandList& commands) {
  commands.Add<ReplayVerifyCommand>("replay verify");
  commands.Add<ReplayExportCommand>("replay export");
}

}  // namespace darkforest::cli
