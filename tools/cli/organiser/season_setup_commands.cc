#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/settings.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"
#include "tools/cli/organiser/consent.h"
#include "tools/forecast/forecast.h"
#include "tools/organiser/season_file.h"
#include "tools/organiser/season_template.h"
#include "tools/organiser/setting_changes.h"

namespace darkforest::cli {
namespace {

class SeasonInitCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "KIND", &kind_, "The kind of season", {"adrift", "ctf", "ladder"})->required();
    AddOption(app, "--length SPAN", &length_, "How long the season should last");
    AddOption(app, "--players N", &players_, "How many players you expect, for adrift");
    return {.summary = "Print a commented season file to start from",
            .details =
                "adrift is the last player standing, with check-ins. ctf is two days of short "
                "matches for points. ladder ranks submitted bots by rating, and has no end. "
                "Adrift's own "
                "settings last for months; --length and --players "
                "find ones that fit your contest.",
            .examples = {"darkforest season init ctf > season.toml",
                         "darkforest season init adrift --length 7d --players 200 > season.toml"}};
  }

  absl::Status Run(Context& context) override {
    const absl::Time now = absl::Now();
    DF_ASSIGN_OR_RETURN(const v1::SeasonSettings settings,
                        kind_ == "adrift" ? Adrift(now) : Arena(now));
    context.Print(settings, FormatSeasonFile(settings, now));
    return absl::OkStatus();
  }

  absl::StatusOr<v1::SeasonSettings> Arena(absl::Time now) const {
    v1::SeasonSettings settings = kind_ == "ctf" ? CtfTemplate(now) : LadderTemplate(now);
    if (length_) settings.set_end(settings.start() + absl::ToInt64Seconds(*length_));
    return CompleteSettings(settings);
  }

  absl::StatusOr<v1::SeasonSettings> Adrift(absl::Time now) const {
    if (length_.has_value() != players_.has_value()) {
      return absl::InvalidArgumentError(
          "a season's length depends on its players; give both --length and --players");
    }
    v1::SeasonSettings settings = AdriftTemplate(now);
    if (!length_) return settings;
    settings.set_treasury(std::max<int64_t>(settings.treasury(), *players_));
    DF_ASSIGN_OR_RETURN(settings, FitToLength(settings, *players_, *length_));
    const v1::CheckInSettings& rules = settings.check_in();
    PrintNote(absl::StrFormat(
        "To end in that time, %.3g%% of rolls put a player out, however well they play.",
        100.0 * rules.disqualification_chance() / rules.precision()));
    return settings;
  }

  std::string kind_;
  std::optional<absl::Duration> length_;
  std::optional<uint32_t> players_;
};

class SeasonCreateCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &file_, "The season file")->required();
    AddOption(app, "--from SEASON", &from_, "For a final: the finalised season that it follows");
    AddOption(app, "--top N", &top_, "For a final: how many of that season's best players it has");
    return {.summary = "Open a season from a season file",
            .details =
                "`darkforest season init` prints a file to start from. A final's players keep "
                "their tokens, and anyone else needs an invite, whatever the file says.",
            .examples = {"darkforest season create season.toml",
                         "darkforest season create final.toml --from 1 --top 8"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    if (from_.empty() == top_.has_value()) {
      return absl::InvalidArgumentError("a final needs both --from SEASON and --top N");
    }
    v1::CreateSeasonRequest request;
    DF_ASSIGN_OR_RETURN(*request.mutable_settings(), ReadSeasonFile(file_, absl::Now()));
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const uint32_t from, registry.FindSeason(from_));
    request.set_from_season(from);
    request.set_top(top_.value_or(0));
    DF_ASSIGN_OR_RETURN(const v1::CreateSeasonResponse created, registry.CreateSeason(request));
    context.Print(created, Welcome(created.season()));
    return absl::OkStatus();
  }

  std::string Welcome(const v1::Season& season) const {
    const v1::SeasonSettings& settings = season.settings();
    std::vector<std::string> lines = {
        absl::StrCat("Season ", season.id(), ", ", Printable(settings.name()), ", starts at ",
                     DescribeTime(settings.start(), season.now()), ".")};
    if (top_) {
      return absl::StrCat(lines.front(), "\nIt has ", Counted(season.players(), "finalist"),
                          ", whose tokens work as before. Anyone else needs an invite.");
    }
    for (const uint32_t players : {50, 5000}) {
      const auto forecast = ForecastSeason(settings, players, ForecastEffort::kQuick);
      if (forecast.ok()) lines.push_back(SummariseForecast(*forecast));
    }
    lines.push_back(absl::StrCat(settings.registration() == v1::REGISTRATION_INVITE
                                     ? "Next: darkforest invite create --count 10"
                                     : "Players join with: darkforest register NAME",
                                 " --season ", season.id()));
    return absl::StrJoin(lines, "\n");
  }

  std::string file_;
  std::string from_;
  std::optional<uint32_t> top_;
};

// A line for each way in which `changes` would shorten the season.
std::string ListCuts(const v1::Season& season, const v1::SeasonSettings& changes) {
  const v1::SeasonSettings& present = season.settings();
  std::string lines;
  if (present.mode() != v1::MODE_ARENA_ONLY || season.state() == v1::SEASON_STATE_ENDED) return "";
  if (changes.has_end() && (!present.has_end() || changes.end() < present.end())) {
    absl::StrAppend(&lines, "The season would end at ", DescribeTime(changes.end(), season.now()),
                    present.has_end()
                        ? absl::StrCat(", which is ", RoughSpan(present.end() - changes.end()),
                                       " sooner than it does now.\n")
                        : ". It has no end now.\n");
  }
  // A start that moves with its end, or with no end, takes no time away.
  const int64_t end_moves_by = changes.has_end() ? changes.end() - present.end() : 0;
  const int64_t start_moves_by = changes.has_start() ? changes.start() - present.start() : 0;
  if (present.has_end() && start_moves_by > std::max<int64_t>(end_moves_by, 0)) {
    absl::StrAppend(&lines, "The season would start ", RoughSpan(start_moves_by),
                    " later, and so last ", RoughSpan(start_moves_by - end_moves_by), " less.\n");
  }
  if (changes.has_rounds() && (!present.has_rounds() || changes.rounds() < present.rounds())) {
    absl::StrAppend(&lines, "The season would end after round ", changes.rounds(), ". It has had ",
                    Counted(season.rounds(), "round"), ".\n");
  }
  return lines;
}

class SeasonUpdateCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &file_, "A season file, or a part of one");
    AddOption(app, "--set KEY=VALUE", &assignments_,
              "One key, which overrides FILE; may be repeated");
    consent_.AddOptionTo(app);
    return {.summary = "Change a season's settings",
            .details =
                "Keys that you leave out keep their values. Existing deadlines stay, and match "
                "settings apply from the next round. A time that FILE gives as \"+10m\" "
                "stays where it is, so you can edit and resend the file that the season came from; "
                "move it with --set, which counts from now. For more time, use `season extend`. At "
                "a terminal, a change that shortens the season asks first. In a script, a FILE "
                "that shortens it needs --yes.",
            .examples = {"darkforest season update season.toml",
                         "darkforest season update --set matches.tick=500ms --set rounds=40"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::UpdateSeasonRequest request;
    DF_ASSIGN_OR_RETURN(*request.mutable_changes(), Changes());
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse before, registry.GetSeason());
    if (const std::string cuts = ListCuts(before.season(), request.changes()); !cuts.empty()) {
      // A file is likely to date from before an extension, or a round that was added for an outage.
      if (!file_.empty() && consent_.IsTakenForGranted()) {
        return Refusal(absl::StatusCode::kAborted, "not_confirmed", "nothing was changed. ",
                       absl::StrReplaceAll(cuts, {{"\n", " "}}), "Bring ", Printable(file_),
                       " up to date, or add --yes to shorten the season");
      }
      DF_RETURN_IF_ERROR(consent_.Ask(cuts + "Shorten the season?"));
    }
    request.set_season(before.season().id());
    DF_ASSIGN_OR_RETURN(const v1::UpdateSeasonResponse after, registry.UpdateSeason(request));
    const std::string changes = ListChanges(before.season().settings(), after.season().settings());
    context.Print(after, changes.empty() ? "Nothing changed." : changes);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::SeasonSettings> Changes() const {
    if (file_.empty() && assignments_.empty()) {
      return absl::InvalidArgumentError("say what to change, with a FILE or --set KEY=VALUE");
    }
    GivenSettings given;
    if (!file_.empty()) {
      DF_ASSIGN_OR_RETURN(given, ReadGivenSettings(file_, absl::Now()));
    }
    if (given.start_is_relative) given.settings.clear_start();
    if (given.end_is_relative) given.settings.clear_end();
    if (given.close_is_relative) given.settings.mutable_submissions()->clear_close();
    if (given.start_is_relative || given.end_is_relative || given.close_is_relative) {
      PrintNote("Times that the file counts from now stay as they are; --set moves them.");
    }
    for (const std::string& assignment : assignments_) {
      DF_RETURN_IF_ERROR(AssignSetting(assignment, absl::Now(), given.settings));
    }
    return given.settings;
  }

  std::string file_;
  std::vector<std::string> assignments_;
  Consent consent_;
};

}  // namespace

void AddSeasonSetupCommands(CommandList& commands) {
  commands.Add<SeasonInitCommand>("season init");
  commands.Add<SeasonCreateCommand>("season create");
  commands.Add<SeasonUpdateCommand>("season update");
}

}  // namespace darkforest::cli
