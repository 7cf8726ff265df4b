#include <string>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/organiser/commands.h"

namespace darkforest::cli {
namespace {

class DisqualifyCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "PLAYER", &player_, "A name or an address")->required();
    return {
        .summary = "Record that one player has missed their deadline",
        .details = "Anyone may ask. It is refused for an active player, whom only `ban` puts out.",
        .examples = {"darkforest disqualify alice"},
        .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    v1::DisqualifyInactivePlayerRequest request;
    request.set_player(player_);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Registry());
    DF_ASSIGN_OR_RETURN(const v1::DisqualifyInactivePlayerResponse out,
                        registry.DisqualifyInactivePlayer(request));
    const v1::Player& player = out.player();
    context.Print(
        out, absl::StrCat(Printable(player.name()), " ", DescribeOut(player.out_cause()), " at ",
                          FormatInstant(absl::FromUnixSeconds(player.out_at())), "."));
    return absl::OkStatus();
  }

  std::string player_;
};

}  // namespace

void AddDisqualifyCommand(CommandList& commands) { commands.Add<DisqualifyCommand>("disqualify"); }

}  // namespace darkforest::cli
