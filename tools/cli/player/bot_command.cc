#include <string>

#include "clients/cpp/bot_loop.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/settings.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/player/bot_end.h"
#include "tools/cli/player/commands.h"
#include "tools/up/house_bot_player.h"

namespace darkforest::cli {
namespace {

class BotCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "NAME", &name_, "The house bot", {kHouseBotNames.begin(), kHouseBotNames.end()})
        ->required();
    return {.summary = "Let a house bot play for you",
            .details =
                "Plays match after match over the network, takes its seat again after any "
                "break, and checks in for you each time that grace opens. It ends when the "
                "season does, when you go out, or when a newer bot takes your seat.",
            .examples = {"darkforest bot hunter", "darkforest bot wanderer --player bob"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Player());
    context.CatchInterrupt();
    HouseBotPlayer bot(name_);
    const BotOptions options{
        .on_news = [&](const google::protobuf::Message& message,
                       absl::string_view words) { context.PrintItem(message, words); },
        .on_trouble =
            [](const absl::Status& status) {
              PrintNote("trying again after " + Printable(status.message()));
            }};
    return ReportEnd(RunBot(registry, bot, options));
  }

  std::string name_;
};

}  // namespace

void AddBotCommand(CommandList& commands) { commands.Add<BotCommand>("bot"); }

}  // namespace darkforest::cli
