#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "clients/cpp/account.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/names.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"

namespace darkforest::cli {
namespace {

// The base of the commands that rule on one player.
template <typename Request, typename Response>
class PlayerRuling : public Command {
 protected:
  using Method = absl::StatusOr<Response> (RegistryClient::*)(Request) const;
  explicit PlayerRuling(Method method) : method_(method) {}

  void AddPlayer(CLI::App& app) {
    AddOption(app, "PLAYER", request_.mutable_player(), "A name or an address")->required();
  }
  CLI::Option* AddReason(CLI::App& app) {
    return AddOption(app, "--reason TEXT", request_.mutable_reason(), "Why, for the public log");
  }

  // What follows the player's name in the answer.
  virtual std::string Outcome(const v1::Player& player, const v1::Season& season) const = 0;

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const Response response, (registry.*method_)(request_));
    DF_ASSIGN_OR_RETURN(
        const v1::GetSeasonResponse after,
        WithToken(registry, response.receipt().season(), registry.options().token).GetSeason());
    const v1::Season& season = after.season();
    std::string text = Printable(response.player().name()) + Outcome(response.player(), season);
    if (IsProvisional(season)) {
      absl::StrAppend(&text, "\nSeason ", season.id(), ": ", DescribeState(season), ".");
    }
    context.Print(response, text);
    return absl::OkStatus();
  }

  Request request_;

 private:
  const Method method_;
};

class BanCommand : public PlayerRuling<v1::BanPlayerRequest, v1::BanPlayerResponse> {
 public:
  BanCommand() : PlayerRuling(&RegistryClient::BanPlayer) {}

 private:
  Usage Describe(CLI::App& app) override {
    AddPlayer(app);
    AddReason(app);
    return {.summary = "Put a player out and take them off the standings",
            .details =
                "It works until the season is finalised, and the winner follows. `unban` "
                "lifts it, but brings nobody back into a survival game.",
            .examples = {"darkforest ban mallory --reason 'fed flags from a second account'"},
            .reach = Reach::kAdmin};
  }

  std::string Outcome(const v1::Player& /*player*/, const v1::Season& /*season*/) const override {
    return " is banned.";
  }
};

class UnbanCommand : public PlayerRuling<v1::UnbanPlayerRequest, v1::UnbanPlayerResponse> {
 public:
  UnbanCommand() : PlayerRuling(&RegistryClient::UnbanPlayer) {}

 private:
  Usage Describe(CLI::App& app) override {
    AddPlayer(app);
    AddReason(app);
    return {.summary = "Lift a ban, and put the player back in the standings",
            .details =
                "In a running arena_only season they can play again from the next round. "
                "A player who is out of a survival game stays out.",
            .examples = {"darkforest unban mallory --reason 'the appeal was upheld'"},
            .reach = Reach::kAdmin};
  }

  std::string Outcome(const v1::Player& /*player*/, const v1::Season& season) const override {
    if (season.state() == v1::SEASON_STATE_ENDED) return " is back in the standings.";
    return season.settings().mode() == v1::MODE_ARENA_ONLY
               ? " is back in the standings, and plays again once their bot is started."
               : " is back in the standings, but stays out of the survival game.";
  }
};

class AdjustCommand : public PlayerRuling<v1::AdjustPointsRequest, v1::AdjustPointsResponse> {
 public:
  AdjustCommand() : PlayerRuling(&RegistryClient::AdjustPoints) {}

 private:
  Usage Describe(CLI::App& app) override {
    AddPlayer(app);
    AddOption(app, "--points N", &points_, "How many to give; negative to take them")->required();
    AddReason(app)->required();
    return {.summary = "Give a player points, or take some away",
            .details =
                "It works until the season is finalised. It changes only the table by "
                "points, so a season that is ranked by rating refuses it.",
            .examples = {"darkforest adjust mallory --points=-40 --reason 'shared a token'"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    request_.set_points(points_);
    return PlayerRuling::Run(context);
  }

  std::string Outcome(const v1::Player& player, const v1::Season& season) const override {
    std::string total = absl::StrCat(" now has ", Counted(player.points(), "point"), ".");
    if (season.settings().mode() == v1::MODE_ARENA_ONLY) return total;
    return total + " This season is ranked by survival, so only the table by points has changed.";
  }

  int64_t points_ = 0;
};

class RenameCommand : public PlayerRuling<v1::RenamePlayerRequest, v1::RenamePlayerResponse> {
 public:
  RenameCommand() : PlayerRuling(&RegistryClient::RenamePlayer) {}

 private:
  Usage Describe(CLI::App& app) override {
    AddPlayer(app);
    AddOption(app, "NEW", request_.mutable_name(), "The new name")->required();
    AddReason(app);
    return {.summary = "Change a player's name, in old matches too",
            .details =
                "Their token goes on working. Exports and replay files keep the old name, "
                "since an audit checks their bytes.",
            .examples = {"darkforest rename mallory 'Team 7' --reason 'they asked'"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    // Bytes that are not UTF-8 cannot be sent, so the name is checked here too.
    DF_RETURN_IF_ERROR(CleanName(request_.name()).status());
    return PlayerRuling::Run(context);
  }

  std::string Outcome(const v1::Player& /*player*/, const v1::Season& /*season*/) const override {
    return absl::StrCat(" is the new name of ", Printable(request_.player()), ".");
  }
};

class AnnounceCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "TEXT", &text_, "What to say, in up to 500 characters")->required();
    return {.summary = "Tell everyone something",
            .details = "It shows on the web page, in `events` and `status`, and in bots' logs.",
            .examples = {"darkforest announce 'The final starts at 18:00.'"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::AnnounceRequest request;
    request.set_text(PrintableLines(text_));
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::AnnounceResponse announced, registry.Announce(request));
    context.Print(announced,
                  absl::StrCat("Announced in season ", announced.receipt().season(), "."));
    return absl::OkStatus();
  }

  std::string text_;
};

}  // namespace

void AddRefereeCommands(CommandList& commands) {
  commands.Add<AnnounceCommand>("announce");
  commands.Add<RenameCommand>("rename");
  commands.Add<AdjustCommand>("adjust");
  commands.Add<BanCommand>("ban");
  commands.Add<UnbanCommand>("unban");
}

}  // namespace darkforest::cli
