#include <string>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"
#include "tools/organiser/sequencer.h"

namespace darkforest::cli {
namespace {

class SequencerCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--drand URL", &relay_, "A drand relay");
    AddOption(app, "--chain HASH", &chain_, "The drand chain, if not quicknet");
    return {.summary = "Feed a season the random values that its check-ins wait for",
            .details =
                "For a season with check_in.sequencer = true. It needs a token from `token issue "
                "sequencer`, and runs until the season ends. Values come from this machine or, so "
                "that anyone can look them up, from a drand relay.",
            .examples = {"darkforest sequencer --token-file sequencer.token",
                         "darkforest sequencer --token-file sequencer.token --drand "
                         "https://api.drand.sh"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    context.CatchInterrupt();
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Registry());
    DF_ASSIGN_OR_RETURN(const Beacon beacon,
                        relay_.empty() ? Beacon::OfSystem() : Beacon::OfDrand(relay_, chain_));
    const auto print_value = [&context](const v1::RandomSet& random, uint32_t released) {
      context.PrintItem(random, absl::StrCat("The value of round ", random.round(), " released ",
                                             Counted(released, "check-in"), "."));
    };
    const auto print_miss = [](uint64_t round, const absl::Status& cause) {
      PrintNote(absl::StrCat("Missed round ", round, ": ", Printable(SentenceOf(cause))));
    };
    return RunSequencer(beacon, registry, {print_value, print_miss});
  }

  std::string relay_;
  std::string chain_ = kQuicknetChain;
};

}  // namespace

void AddSequencerCommand(CommandList& commands) { commands.Add<SequencerCommand>("sequencer"); }

}  // namespace darkforest::cli
