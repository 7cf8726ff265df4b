#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/base/bytes.h"
#include "common/base/enum_word.h"
#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/game/settings.h"
#include "common/wording/wording.h"
#include "darkforest/v1/submissions.pb.h"
#include "tools/bot_files/bot_files.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/submission_fields.h"
#include "tools/cli/player/bot_log_text.h"
#include "tools/cli/player/commands.h"
#include "tools/pipes/bot_folder.h"

namespace darkforest::cli {
namespace {

std::string FormatVersions(const v1::Submissions& list) {
  if (list.versions().empty()) return "No versions yet. `darkforest submit DIR` sends one.\n";
  Table table(
      {">Version", "State", "Submitted", ">Size", "Hash", ">Matches", ">Mean points", "95%"});
  for (const v1::Version& version : list.versions()) {
    table.AddRow(version.number(), EnumWord(version.state()),
                 FormatInstant(absl::FromUnixSeconds(version.submitted_at())),
                 RoughSize(static_cast<int64_t>(version.size())),
                 ToHex(version.hash()).substr(0, 8), version.matches(),
                 version.matches() == 0 ? "" : absl::StrFormat("%.2f", version.mean_points()),
                 version.has_margin() ? absl::StrFormat("± %.2f", version.margin()) : "");
  }
  return table.ToText();
}

// Such as "7-Team_Rocket". The number tells apart names that differ only in what is replaced.
std::string FolderNameOf(const v1::Player& player) {
  std::string name = absl::StrCat(player.number(), "-", FirstCharacters(player.name(), 40));
  for (char& byte : name) {
    if (absl::ascii_isascii(byte) && !absl::ascii_isalnum(byte) && byte != '-') byte = '_';
  }
  return name;
}

absl::Status DownloadVersions(const RegistryClient& registry, const v1::Player& player,
                              const std::filesystem::path& folder, bool untrusted,
                              v1::Downloads& downloads) {
  v1::ListVersionsRequest whose;
  whose.set_player(player.address());
  DF_ASSIGN_OR_RETURN(const v1::ListVersionsResponse list, registry.ListVersions(whose));
  for (const v1::Version& version : list.versions()) {
    v1::GetVersionRequest request;
    request.set_player(player.address());
    request.set_version(version.number());
    request.set_with_files(true);
    DF_ASSIGN_OR_RETURN(const v1::GetVersionResponse found, registry.GetVersion(request));
    const std::filesystem::path place =
        folder / FolderNameOf(player) /
        absl::StrCat(version.number(), "-", EnumWord(version.state()));
    // The outer mark covers a version that is cut short, and the inner one goes with a copy.
    if (untrusted) DF_RETURN_IF_ERROR(MarkAsUntrusted(place.parent_path()));
    DF_RETURN_IF_ERROR(WriteBotFiles(found.files(), place));
    if (untrusted) DF_RETURN_IF_ERROR(MarkAsUntrusted(place));
    v1::Downloads::Folder& written = *downloads.add_folders();
    written.set_player(player.name());
    *written.mutable_version() = version;
    written.set_path(Printable(place.string()));
  }
  return absl::OkStatus();
}

class SubmissionsCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "NAME", &name_, "Another player's name or address");
    AddOption(app, "--download DIR", &folder_, "Write every version's files into this new folder");
    return {.summary = "List the versions of your bot, and how each has done",
            .details =
                "Also shows the season's limits, and the languages that its runners have. "
                "`darkforest submit --version N` goes back to an earlier version.\n"
                "With the admin's token, --download takes every player's unless one is named.",
            .examples = {"darkforest submissions",
                         "darkforest submissions --download all --token-file contest/admin.token"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    if (!folder_.empty()) return Download(context);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry,
                        name_.empty() ? context.Player() : context.Viewer());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
    v1::ListVersionsRequest request;
    request.set_player(Printable(name_));
    DF_ASSIGN_OR_RETURN(const v1::ListVersionsResponse found, registry.ListVersions(request));
    v1::Submissions list;
    *list.mutable_versions() = found.versions();
    DF_ASSIGN_OR_RETURN(*list.mutable_runners(), registry.ListLanguages());
    const v1::Season& season = shown.season();
    if (!TakesSubmissions(season.settings())) {
      context.Print(list, (list.versions().empty() ? "" : FormatVersions(list) + "\n") +
                              "This season takes no submissions; play with `darkforest bot`.");
      return absl::OkStatus();
    }
    *list.mutable_limits() = LimitsOnBots(season.settings());
    std::vector<std::pair<std::string, std::string>> fields = SubmissionFields(season);
    if (!season.waiting_for().empty()) fields.emplace_back("Waiting", season.waiting_for());
    fields.emplace_back("Runners", absl::StrCat(list.runners().runners()));
    for (const v1::Language& language : list.runners().languages()) {
      fields.emplace_back("  " + language.name(), language.version());
    }
    context.Print(list, FormatVersions(list) + "\n" + FormatFields(fields));
    return absl::OkStatus();
  }

  absl::Status Download(const Context& context) const {
    if (std::error_code missing; !std::filesystem::is_empty(folder_, missing) && !missing) {
      return Refusal(absl::StatusCode::kAlreadyExists, "file_exists", Printable(folder_),
                     " is not an empty folder; choose another");
    }
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.AdminOrPlayer());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
    v1::ListPlayersResponse whose;
    // Nobody else can read another player's code.
    const bool is_admin = shown.caller_role() == v1::ROLE_ADMIN;
    if (name_.empty() && is_admin) {
      DF_ASSIGN_OR_RETURN(whose, registry.AllPlayers());
    } else {
      v1::GetPlayerRequest request;
      request.set_player(Printable(name_));
      DF_ASSIGN_OR_RETURN(const v1::GetPlayerResponse found, registry.GetPlayer(request));
      *whose.add_players()->mutable_player() = found.player();
    }
    v1::Downloads downloads;
    for (const v1::Attendance& line : whose.players()) {
      DF_RETURN_IF_ERROR(DownloadVersions(registry, line.player(), folder_, is_admin, downloads));
    }
    context.Print(
        downloads,
        downloads.folders().empty()
            ? "Nothing has been submitted."
            : absl::StrCat("Wrote ", Counted(downloads.folders_size(), "version"), " into ",
                           Printable(folder_),
                           is_admin ? ". `sim` and `compare` run them in the sandbox." : "."));
    return absl::OkStatus();
  }

  std::string name_;
  std::string folder_;
};

class LogsCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "MATCH", &match_, "The match's number; by default your latest");
    AddOption(app, "--version N", &version_, "Show this version's build and trial match instead");
    AddOption(app, "--of NAME", &name_, "Whose, for the admin");
    return {.summary = "Show what your submitted bot printed, and why it lost any tick",
            .examples = {"darkforest logs", "darkforest logs 42", "darkforest logs --version 3"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    if (match_ && version_) {
      return absl::InvalidArgumentError("MATCH and --version both say which log; give one");
    }
    DF_ASSIGN_OR_RETURN(const RegistryClient registry,
                        name_.empty() ? context.Player() : context.AdminOrPlayer());
    if (version_) return ShowCheck(context, registry, *version_);
    v1::GetBotLogRequest request;
    request.set_player(Printable(name_));
    request.set_match(match_.value_or(0));
    DF_ASSIGN_OR_RETURN(const v1::GetBotLogResponse found, registry.GetBotLog(request));
    context.Print(found, absl::StrCat("Version ", found.version(), " played match ", found.match(),
                                      ".\n", FormatBotLog(found.log())));
    return absl::OkStatus();
  }

  absl::Status ShowCheck(const Context& context, const RegistryClient& registry,
                         uint32_t version) const {
    v1::GetVersionRequest request;
    request.set_player(Printable(name_));
    request.set_version(version);
    DF_ASSIGN_OR_RETURN(const v1::GetVersionResponse found, registry.GetVersion(request));
    std::string verdict = "has not been checked. " + found.waiting_for();
    if (found.has_check()) {
      verdict = found.check().failure().empty() ? "passed." : "failed: " + found.check().failure();
    }
    context.Print(found, absl::StrCat(FormatCheck(found.check()), "Version ",
                                      found.version().number(), " ", PrintableLines(verdict)));
    return absl::OkStatus();
  }

  std::optional<uint32_t> match_;
  std::optional<uint32_t> version_;
  std::string name_;
};

}  // namespace

void AddSubmissionCommands(CommandList& commands) {
  commands.Add<SubmissionsCommand>("submissions");
  commands.Add<LogsCommand>("logs");
}

}  // namespace darkforest::cli
