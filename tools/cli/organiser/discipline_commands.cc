#include <string>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/organiser/commands.h"

namespace darkforest::cli {
namespace {

class BanCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "PLAYER", &player_, "A name or an address")->required();
    AddOption(app, "--reason TEXT", &reason_, "Why, for the public log");
    return {.summary = "Put a player out and take them off the points table, for good",
            .examples = {"darkforest ban mallory --reason 'fed flags from a second account'"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::BanPlayerRequest request;
    request.set_player(player_);
    request.set_reason(reason_);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::BanPlayerResponse banned, registry.BanPlayer(request));
    context.Print(banned, Printable(banned.player().name()) + " is banned.");
    return absl::OkStatus();
  }

  std::string player_;
  std::string reason_;
};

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

void AddDisciplineCommands(CommandList& commands) {
  commands.Add<BanCommand>("ban");
  commands.Add<DisqualifyCommand>("disqualify");
}

}  // namespace darkforest::cli
