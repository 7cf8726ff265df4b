#include <string>
#include <utility>
#include <vector>

#include "clients/cpp/account.h"
#include "clients/cpp/check_in.h"
#include "clients/cpp/home.h"
#include "common/base/bytes.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/names.h"
#include "common/game/roll.h"
#include "common/game/settings.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/ctfd_token.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/player/commands.h"

namespace darkforest::cli {
namespace {

std::string DescribeStanding(const v1::Player& player, int64_t now) {
  return DescribeStatus(player) +
         (player.active() ? "" : " at " + DescribeTime(player.out_at(), now));
}

std::string FormatPlayer(const v1::Player& player, const v1::Season& season,
                         const std::string& rank = "") {
  std::vector<std::pair<std::string, std::string>> fields = {
      {"Player", absl::StrCat(player.name(), " (", player.address(), ")")},
      {"Season",
       absl::StrCat(season.id(), ", ", season.settings().name(), ": ", DescribeState(season))},
      {"Status", DescribeStanding(player, season.now())}};
  if (player.active() && player.deadline() != 0 && season.state() != v1::SEASON_STATE_ENDED) {
    fields.emplace_back("Grace opens", DescribeTime(player.grace_opens_at(), season.now()));
    fields.emplace_back("Deadline", DescribeTime(player.deadline(), season.now()));
  }
  if (player.early_streak() > 0) {
    fields.emplace_back("Early streak", absl::StrCat(player.early_streak()));
  }
  if (player.reward() > 0) fields.emplace_back("Reward", Counted(player.reward(), "coin"));
  if (TakesSubmissions(season.settings())) {
    fields.emplace_back("Submitted bot", player.version() == 0
                                             ? "none plays yet"
                                             : absl::StrCat("version ", player.version()));
  }
  if (!season.waiting_for().empty()) fields.emplace_back("Waiting", season.waiting_for());
  fields.emplace_back("Points", absl::StrCat(player.points()));
  if (!rank.empty()) fields.emplace_back("Rank", rank);
  for (const v1::Event& event : season.announcements()) {
    fields.emplace_back("Announced", absl::StrCat(RoughSpan(season.now() - event.time()),
                                                  " ago: ", event.announced().text()));
  }
  return FormatFields(fields);
}

class RegisterCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "NAME", &name_, "1 to 64 characters; an invite or CTFd may fix it for you");
    AddOption(app, "--invite CODE", &invite_, "The code that the organiser sent you");
    AddOption(app, "--ctfd-token-file FILE", &ctfd_token_file_, "Holds your CTFd access token");
    return {.summary = "Join a season",
            .details =
                "Saves your token under ~/.config/darkforest, where the other commands find "
                "it. Running the same command again is safe, and finds the same player.\n"
                "A season that admits players by CTFd asks for your CTFd access token, "
                "unless a file or DARKFOREST_CTFD_TOKEN gives it.",
            .examples = {"darkforest register alice",
                         "darkforest register alice --invite 7KQM-X2WD-9HFC-T4RB"},
            .reach = Reach::kStranger};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Stranger());
    const absl::StatusOr<v1::GetSeasonResponse> before = registry.GetSeason();
    // An invite may yet settle which season is meant.
    if (ReasonOf(before.status()) != "ambiguous_season") DF_RETURN_IF_ERROR(before.status());
    v1::RegisterRequest request;
    // Bytes that are not UTF-8 cannot be sent, so the name is checked here too.
    if (!name_.empty()) DF_RETURN_IF_ERROR(CleanName(name_).status());
    request.set_name(name_);
    request.set_invite(Printable(invite_));
    if (before.ok() && before->season().settings().registration() == v1::REGISTRATION_CTFD) {
      DF_ASSIGN_OR_RETURN(*request.mutable_ctfd_token(),
                          FindCtfdToken(ctfd_token_file_, before->season().settings()));
    }
    DF_ASSIGN_OR_RETURN(const Enrolment joined, RegisterAndSave(registry, request));
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse after,
                        WithToken(registry, joined.response.season(), "").GetSeason());
    if (!name_.empty() && NameKey(name_) != NameKey(joined.response.player().name())) {
      PrintNote(
          "Your name in this season was chosen for you, so the one that you gave is not used.");
    }
    context.Print(joined.response, Welcome(joined, after.season()));
    return absl::OkStatus();
  }

  static std::string Welcome(const Enrolment& joined, const v1::Season& season) {
    const v1::Player& player = joined.response.player();
    std::string text = absl::StrCat(joined.response.repeat()
                                        ? "Already registered from here, so nothing changed."
                                        : absl::StrCat("Welcome, ", Printable(player.name()), "."),
                                    "\n\n", FormatPlayer(player, season), "\nYour token is in ",
                                    Printable(joined.token_file.string()), "\nKeep it secret.\n");
    if (TakesSubmissions(season.settings())) {
      text += "To enter a bot, run `darkforest new python mybot` and `darkforest submit mybot`.\n";
    }
    if (season.settings().matches().enabled() && season.settings().bots() != v1::BOTS_SUBMITTED) {
      text += "To play, run `darkforest bot hunter`, or `darkforest play --live`.\n";
    }
    if (player.deadline() != 0) {
      absl::StrAppend(
          &text, "To stay in, run `darkforest check-in` once grace opens; a ",
          TakesSubmissions(season.settings()) ? "submitted bot does not do" : "bot does",
          " that for you.\n");
    }
    if (TokenFiles(joined.token_file.parent_path()).size() > 1) {
      text += "Others have registered from here too, so tell each command --player NAME.\n";
    }
    return text;
  }

  std::string name_;
  std::string invite_;
  std::string ctfd_token_file_;
};

class CheckInCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--early", &early_, "Check in before grace opens without asking");
    return {.summary = "Roll to move your deadline",
            .details =
                "Checks the roll against the registry's commitment and your own entropy, but "
                "does not check a sequencer's value. "
                "Before grace opens a check-in is early: each early one in a row multiplies the "
                "roll more, and bad luck can put you out, so this asks first.",
            .examples = {"darkforest check-in", "darkforest check-in --early"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Player());
    DF_ASSIGN_OR_RETURN(const Situation before, Situation::Fetch(registry));
    if (!early_ && before.MustCheckIn() && before.IsEarly()) DF_RETURN_IF_ERROR(Ask(before));
    DF_ASSIGN_OR_RETURN(const v1::CheckInResponse rolled, CheckInAndVerify(registry, before));
    context.Print(rolled, FormatRoll(rolled, before));
    return absl::OkStatus();
  }

  static absl::Status Ask(const Situation& before) {
    if (before.season.state() == v1::SEASON_STATE_UPCOMING) {
      return Refusal(absl::StatusCode::kFailedPrecondition, "not_started", "check-ins open at ",
                     DescribeTime(before.season.settings().start(), before.season.now()),
                     "; wait until then");
    }
    const std::string opens =
        "grace opens at " + DescribeTime(before.player.grace_opens_at(), before.season.now());
    if (Confirm(absl::StrCat("This is early: ", opens,
                             ".\nYour early streak, which multiplies the roll, would become ",
                             before.player.early_streak() + 1,
                             ". Bad luck can put you out.\nCheck in now?"))) {
      return absl::OkStatus();
    }
    return Refusal(absl::StatusCode::kFailedPrecondition, "too_early", "did not check in, because ",
                   opens, "; wait until then, or add --early to take the risk");
  }

  static std::string FormatRoll(const v1::CheckInResponse& rolled, const Situation& before) {
    const v1::CheckedIn& roll = rolled.check_in();
    std::vector<std::pair<std::string, std::string>> fields;
    if (roll.out_cause() == v1::OUT_CAUSE_UNSPECIFIED) {
      const int64_t grace = before.season.settings().check_in().grace_seconds();
      fields.emplace_back("Grace opens", DescribeTime(roll.deadline() - grace, rolled.time()));
      fields.emplace_back("Deadline", DescribeTime(roll.deadline(), rolled.time()));
    }
    const std::string commitment = AsString(Commitment(Secret(*FromBytes(roll.secret()))));
    if (commitment != before.player.commitment()) {
      fields.emplace_back("Note", "the registry replaced your secret, so fresh entropy was sent");
    }
    fields.emplace_back("Proof", before.season.settings().check_in().sequencer()
                                     ? absl::StrCat("matches commitment ", ToHex(commitment),
                                                    ", but the sequencer's value was not checked")
                                     : "verified against commitment " + ToHex(commitment));
    return absl::StrCat(Printable(roll.name()), " ", DescribeCheckIn(roll, rolled.time()), ".\n\n",
                        FormatFields(fields));
  }

  bool early_ = false;
};

class StatusCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "NAME", &name_, "Another player's name or address");
    return {.summary = "Show your points and rank, and any deadline and reward",
            .examples = {"darkforest status", "darkforest status bob"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry,
                        name_.empty() ? context.Player() : context.Viewer());
    v1::GetPlayerRequest request;
    request.set_player(Printable(name_));
    DF_ASSIGN_OR_RETURN(const v1::GetPlayerResponse found, registry.GetPlayer(request));
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse theirs, registry.GetSeason());
    const std::string rank =
        found.rank() == 0 ? "" : absl::StrCat(found.rank(), " of ", found.ranked_players());
    context.Print(found, FormatPlayer(found.player(), theirs.season(), rank));
    return absl::OkStatus();
  }

  std::string name_;
};

}  // namespace

void AddPlayerCommands(CommandList& commands) {
  commands.Add<RegisterCommand>("register");
  commands.Add<StatusCommand>("status");
  commands.Add<CheckInCommand>("check-in");
}

}  // namespace darkforest::cli
