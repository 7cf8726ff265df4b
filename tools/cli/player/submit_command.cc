#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/settings.h"
#include "tools/bot_files/bot_files.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/player/bot_log_text.h"
#include "tools/cli/player/commands.h"

namespace darkforest::cli {
namespace {

void NoteLeftOut(std::vector<std::string> paths) {
  constexpr size_t kShown = 12;
  if (paths.empty()) return;
  if (paths.size() > kShown + 1) {
    paths[kShown] = absl::StrCat("and ", paths.size() - kShown, " more");
    paths.resize(kShown + 1);
  }
  PrintNote("Left out: " + Printable(absl::StrJoin(paths, ", ")));
}

// Outlasts any restart of the registry, since the version is stored by now.
absl::StatusOr<v1::GetVersionResponse> AwaitCheck(const RegistryClient& registry,
                                                  uint32_t version) {
  v1::GetVersionRequest request;
  request.set_version(version);
  std::string told;
  const absl::Time began = absl::Now();
  for (;; absl::SleepFor(
           std::min((absl::Now() - began) / 10 + absl::Milliseconds(50), absl::Seconds(2)))) {
    absl::StatusOr<v1::GetVersionResponse> found = registry.GetVersion(request);
    if (found.ok() ? found->version().state() != v1::VERSION_STATE_CHECKING
                   : !IsTransient(found.status())) {
      return found;
    }
    const std::string news = found.ok() ? found->waiting_for() : "the registry does not answer";
    if (news != std::exchange(told, news)) PrintNote("Waiting: " + Printable(news));
  }
}

class SubmitCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "BOT", &path_, "A bot folder, a zip or tar of one, or a lone source file");
    AddOption(app, "--version N", &version_, "Go back to this earlier version instead");
    return {.summary = "Upload your bot, for the organiser to run",
            .details =
                "Waits for its build and a short trial match, and fails if they do. A version "
                "that passes plays from the next round, and one that fails replaces nothing. The "
                "check goes on if you stop waiting.\n"
                "Hidden files, virtual environments, what .gitignore names and what a local build "
                "made are left out.",
            .examples = {"darkforest submit ./mybot", "darkforest submit bot.py",
                         "darkforest submit --version 3"},
            .reach = Reach::kPlayer};
  }

  absl::Status Run(Context& context) override {
    if (path_.empty() != version_.has_value()) {
      return absl::InvalidArgumentError(
          "give either a bot's folder or file, or --version N to go back to an earlier one");
    }
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Player());
    DF_ASSIGN_OR_RETURN(v1::SubmitRequest request, MakeRequest(registry));
    ClientOptions slow_upload = registry.options();
    slow_upload.timeout = absl::Minutes(5);
    DF_ASSIGN_OR_RETURN(const v1::SubmitResponse sent,
                        registry.With(slow_upload).Submit(std::move(request)));
    const std::string name = absl::StrCat("Version ", sent.version().number());
    const bool plays_already = sent.version().state() == v1::VERSION_STATE_PLAYING;
    if (!plays_already) {
      PrintNote(absl::StrCat(name, " (", RoughSize(static_cast<int64_t>(sent.version().size())),
                             ") is submitted", sent.repeat() ? " again." : "."));
    }
    DF_ASSIGN_OR_RETURN(const v1::GetVersionResponse found,
                        AwaitCheck(registry, sent.version().number()));
    if (found.version().state() == v1::VERSION_STATE_PLAYING) {
      context.Print(found, plays_already ? name + " is the one that plays, so nothing changed."
                                         : FormatCheck(found.check()) + name +
                                               " passed, and plays from the next round.");
      return absl::OkStatus();
    }
    if (found.version().state() != v1::VERSION_STATE_FAILED) {
      context.Print(found, "");
      return Refusal(absl::StatusCode::kAborted, "replaced",
                     "a later submission took the place of version ", sent.version().number(),
                     "; see `darkforest submissions`");
    }
    context.Print(found, FormatCheck(found.check()));
    return Refusal(absl::StatusCode::kAborted, "check_failed", "version ", sent.version().number(),
                   " failed, and replaces nothing: ", found.check().failure());
  }

  absl::StatusOr<v1::SubmitRequest> MakeRequest(const RegistryClient& registry) const {
    v1::SubmitRequest request;
    if (version_) {
      request.set_version(*version_);
      return request;
    }
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
    DF_ASSIGN_OR_RETURN(GatheredBot bot,
                        ReadBot(path_, LimitsOnBots(shown.season().settings()).upload_bytes()));
    NoteLeftOut(std::move(bot.left_out));
    *request.mutable_files() = std::move(bot.files);
    return request;
  }

  std::string path_;
  std::optional<uint32_t> version_;
};

}  // namespace

void AddSubmitCommand(CommandList& commands) { commands.Add<SubmitCommand>("submit"); }

}  // namespace darkforest::cli
