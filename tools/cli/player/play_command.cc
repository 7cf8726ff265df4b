#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/strings/strip.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/entropy.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/player/bot_end.h"
#include "tools/cli/player/commands.h"
#include "tools/organiser/season_file.h"
#include "tools/play/keyboard_player.h"
#include "tools/play/practice_game.h"
#include "tools/sim/lineup.h"

namespace darkforest::cli {
namespace {

class PlayCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--live", &live_, "Play in the season, for points");
    AddOption(app, "--bot NAME[:COUNT]", &bots_,
              "House bots to practise against; may be repeated (default: wanderer:6, gunner:3)");
    AddOption(app, "--seed S", &seed_, "The same seed and keys give the same practice match");
    AddOption(app, "--rules FILE", &rules_file_,
              "Practise on the map and settings of a season file");
    return {.summary = "Play by keyboard, seeing only what a bot sees",
            .details = absl::StrCat(
                "By itself this is a practice match against house bots, which needs no server and "
                "waits for each key. With --live you take your seat in the season's next round, "
                "and are checked in within grace while you play.\n\n",
                absl::StripSuffix(play::kKeyHelp, "\n")),
            .examples = {"darkforest play", "darkforest play --bot hunter:3 --seed 7",
                         "darkforest play --live"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    if (live_ && (!bots_.empty() || seed_ || !rules_file_.empty())) {
      return absl::InvalidArgumentError("--bot, --seed and --rules are for practice, not --live");
    }
    const std::stop_source left;
    const std::stop_callback on_interrupt(context.CatchInterrupt(), [&] { left.request_stop(); });
    return live_ ? ReportEnd(PlayLive(context, left)) : Practise(context, left);
  }

  static absl::StatusOr<BotEnd> PlayLive(const Context& context, const std::stop_source& left) {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Player());
    ClientOptions options = registry.options();
    options.stop = left.get_token();
    play::KeyboardPlayer player(left, context.json());
    return RunBot(registry.With(options), player,
                  {.on_news = [&](const auto&, absl::string_view words) { player.Tell(words); },
                   .on_trouble =
                       [&](const absl::Status& status) {
                         player.Tell("trying again after " + Printable(status.message()));
                       }});
  }

  absl::Status Practise(const Context& context, const std::stop_source& left) {
    v1::PracticeSetup setup;
    setup.set_seed(seed_.value_or(Random(SystemSeed()).Below(1'000'000)));
    if (bots_.empty()) bots_ = {"wanderer:6", "gunner:3"};
    DF_ASSIGN_OR_RETURN(const std::vector<std::string> lineup, ParseLineup(bots_));
    setup.mutable_house_bots()->Assign(lineup.begin(), lineup.end());
    DF_ASSIGN_OR_RETURN(*setup.mutable_settings(), ReadMatchSettings(rules_file_));
    std::string ending;
    {
      play::KeyboardPlayer player(left, context.json());
      DF_ASSIGN_OR_RETURN(ending, play::PlayPractice(setup, player));
    }
    PrintNote(ending);
    PrintNote(absl::StrCat("To play this board again, add --seed ", setup.seed(), "."));
    return absl::OkStatus();
  }

  bool live_ = false;
  std::vector<std::string> bots_;
  std::optional<uint64_t> seed_;
  std::string rules_file_;
};

}  // namespace

void AddPlayCommand(CommandList& commands) { commands.Add<PlayCommand>("play"); }

}  // namespace darkforest::cli
