#include <string>

#include "absl/strings/numbers.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/files.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/spectator/commands.h"

namespace darkforest::cli {
namespace {

class ReplayGetCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "MATCH", &match_, "Its number, or `latest` for the last one scored")->required();
    AddOption(app, "-o,--output FILE", &output_, "Where to write it")->required();
    return {.summary = "Download the replay of a scored match",
            .examples = {"darkforest replay get latest -o last.replay"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    uint32_t number = 0;
    if (match_ != "latest" && (!absl::SimpleAtoi(match_, &number) || number == 0)) {
      return Refusal(absl::StatusCode::kInvalidArgument, "unknown_match", "\"", Printable(match_),
                     "\" is no match; give `latest`, or a number from `darkforest matches`");
    }
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Viewer());
    DF_ASSIGN_OR_RETURN(const ReplayFile replay, registry.WholeReplay(number));
    DF_RETURN_IF_ERROR(WriteFile(output_, replay.bytes));
    if (output_ == "/dev/stdout") return absl::OkStatus();
    v1::GetReplayResponse written;
    written.set_match(replay.match);
    written.set_size(replay.bytes.size());
    context.Print(written, absl::StrCat("Wrote match ", replay.match, " to ", Printable(output_),
                                        " (", replay.bytes.size(), " bytes)."));
    return absl::OkStatus();
  }

  std::string match_;
  std::string output_;
};

}  // namespace

void AddReplayGetCommand(CommandList& commands) { commands.Add<ReplayGetCommand>("replay get"); }

}  // namespace darkforest::cli
