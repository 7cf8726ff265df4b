#include <stop_token>
#include <string>
#include <vector>

#include "clients/cpp/bot_loop.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/bot_files.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/player/bot_end.h"
#include "tools/cli/player/commands.h"
#include "tools/piped_player/piped_player.h"
#include "tools/pipes/bot_folder.h"
#include "tools/sim/lineup.h"
#include "tools/up/house_bot_player.h"

namespace darkforest::cli {
namespace {

class BotCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "BOT", &name_, "A house bot, a bot folder, a .py file or pipe:COMMAND")
        ->required();
    AddOption(app, "--bot-timeout SPAN", &patience_,
              "How long a program may go on thinking after its tick has closed");
    return {.summary = "Let your own program, or a house bot, play for you",
            .details =
                "Plays match after match over the network, takes its seat again after any "
                "break, and checks in for you each time that grace opens. It ends when the "
                "season does, when you go out, or when a newer bot takes your seat.\n"
                "A program that crashes or hangs is started again, and shown the match so far. The "
                "house bots are idle, wanderer, gunner, gatherer and hunter.",
            .examples = {"darkforest bot ./mybot", "darkforest bot 'pipe:sh mybot.sh'",
                         "darkforest bot wanderer --player bob"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    DF_RETURN_IF_ERROR(CheckBot());
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Player());
    const BotOptions options{
        .read_ahead = IsProgram(name_),
        .on_news = [&](const google::protobuf::Message& message,
                       absl::string_view words) { context.PrintItem(message, words); },
        .on_trouble =
            [](const absl::Status& status) {
              PrintNote("trying again after " + Printable(status.message()));
            }};
    if (IsProgram(name_)) return RunProgram(context, registry, options);
    context.CatchInterrupt();
    HouseBotPlayer bot(name_);
    return ReportEnd(RunBot(registry, bot, options));
  }

  absl::Status CheckBot() const {
    if (IsExecProgram(name_)) {
      return InvalidBot("a program that speaks gRPC needs no `darkforest bot`; run it by itself");
    }
    if (patience_ <= absl::ZeroDuration()) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_option",
                     "--bot-timeout must be more than 0");
    }
    DF_ASSIGN_OR_RETURN(const std::vector<std::string> seats, ParseLineupEntry(name_));
    if (seats.front() == name_) return absl::OkStatus();
    return InvalidBot("a player has one seat, so leave out the count");
  }

  absl::Status RunProgram(const Context& context, const RegistryClient& registry,
                          const BotOptions& options) const {
    DF_ASSIGN_OR_RETURN(const BotFolder folder, FindPipedBot(name_));
    if (!folder.build.empty()) PrintNote("Building the bot.");
    DF_RETURN_IF_ERROR(BuildBot(folder));
    const std::stop_source stop;
    const std::stop_callback forward(context.CatchInterrupt(), [&] { stop.request_stop(); });
    const auto show = [](absl::string_view line) { PrintNote(Printable(line)); };
    PipedPlayer player({.launch = {.command = folder.run,
                                   .folder = folder.path,
                                   .grace = patience_ / 5,
                                   .on_log = show,
                                   .shares_stderr = true},
                        .patience = patience_,
                        .stop = stop,
                        .on_failure = show});
    DF_RETURN_IF_ERROR(player.Start());
    ClientOptions stoppable = registry.options();
    stoppable.stop = stop.get_token();
    const absl::StatusOr<BotEnd> end = RunBot(registry.With(stoppable), player, options);
    DF_RETURN_IF_ERROR(player.status());
    return ReportEnd(end);
  }

  std::string name_;
  absl::Duration patience_ = PipedPlayer::Options().patience;
};

}  // namespace

void AddBotCommand(CommandList& commands) { commands.Add<BotCommand>("bot"); }

}  // namespace darkforest::cli
