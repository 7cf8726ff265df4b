#include <cstdint>
#include <optional>
#include <string>

#include "clients/cpp/account.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/wording/scores.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/ctfd_token.h"
#include "tools/cli/frame/freeze_note.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"
#include "tools/organiser/ctfd_export.h"

namespace darkforest::cli {
namespace {

// Bans the players whose accounts CTFd has banned since they registered. Only that needs the
// season's admin, so anyone else learns that it is needed.
absl::Status FollowCtfdBans(const CtfdSite& site, const absl::StatusOr<RegistryClient>& admin,
                            const RegistryClient& stranger) {
  DF_ASSIGN_OR_RETURN(const v1::ListStandingsResponse table,
                      admin.value_or(stranger).AllStandings({}));
  for (const v1::Standing& standing : table.standings()) {
    const v1::Player& player = standing.player();
    if (!player.has_ctfd() || player.banned()) continue;
    DF_ASSIGN_OR_RETURN(const bool banned, site.HasBanned(player.ctfd()));
    if (!banned) continue;
    v1::BanPlayerRequest request;
    request.set_season(stranger.options().season);
    request.set_player(player.address());
    request.set_reason("banned in CTFd");
    const std::string news = "CTFd has banned " + Printable(player.name());
    DF_RETURN_IF_ERROR(At(news + ", who must be banned here too",
                          admin.ok() ? admin->BanPlayer(request).status() : admin.status()));
    PrintNote(news + ", who is now banned here too.");
  }
  return absl::OkStatus();
}

class ExportCtfdCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--ctfd-token-file FILE", &token_file_, "Holds a CTFd admin's access token");
    AddOption(app, "--scale-to POINTS", &scale_to_,
              "Give the best team this many, and the others in proportion");
    return {.summary = "Post the season's points or ratings to CTFd as awards",
            .details =
                "For a season with registration = \"ctfd\". It posts only what differs, so run it "
                "as often as you like. It needs a CTFd admin's access token, and asks for it "
                "unless a file or DARKFOREST_CTFD_TOKEN gives it. It first bans the players whom "
                "CTFd has banned, which needs the season's admin token.",
            .examples = {"darkforest export ctfd --ctfd-token-file ctfd.token"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    if (scale_to_ == 0U) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_option",
                     "--scale-to must be at least 1");
    }
    DF_ASSIGN_OR_RETURN(const RegistryClient given, context.Registry());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse chosen, given.GetSeason());
    // CTFd's scoreboard is public, so it gets what a stranger sees, whoever runs this.
    const RegistryClient registry = WithToken(given, chosen.season().id(), "");
    DF_RETURN_IF_ERROR(NoteAnyFreeze(registry));
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse found, registry.GetSeason());
    const v1::Season& season = found.season();
    if (!season.settings().has_ctfd_url()) {
      return Refusal(absl::StatusCode::kFailedPrecondition, "no_ctfd_site",
                     "this season's players did not register through CTFd; use `darkforest "
                     "standings --format csv`");
    }
    DF_ASSIGN_OR_RETURN(const std::string token, FindCtfdToken(token_file_, season.settings()));
    const CtfdSite site(season.settings().ctfd_url(), token);
    // A failure here must not hold up the others' awards.
    absl::Status bans = season.finalised_at() != 0
                            ? absl::OkStatus()
                            : FollowCtfdBans(site, context.Admin(), registry);
    v1::ListStandingsRequest request;
    request.set_ranking(RankingOfMatches(season.settings()));
    DF_ASSIGN_OR_RETURN(const v1::ListStandingsResponse table, registry.AllStandings(request));
    DF_ASSIGN_OR_RETURN(const v1::CtfdExport done, ExportToCtfd(site, season, table, scale_to_));

    Table changes({"Player", ">Before", ">Now"});
    for (const v1::CtfdChange& change : done.changes()) {
      changes.AddRow(change.player().empty() ? "(banned)" : change.player(), change.before(),
                     change.after());
    }
    std::string text = done.changes().empty() ? "CTFd is up to date.\n" : changes.ToText();
    if (done.frozen_at() != 0) {
      absl::StrAppend(&text, "CTFd's scoreboard has been frozen since ",
                      FormatInstant(absl::FromUnixSeconds(done.frozen_at())),
                      ". Only its admins see later awards, until you clear its freeze time.");
    }
    context.Print(done, text);
    return bans;
  }

  std::string token_file_;
  std::optional<uint32_t> scale_to_;
};

}  // namespace

void AddExportCtfdCommand(CommandList& commands) { commands.Add<ExportCtfdCommand>("export ctfd"); }

}  // namespace darkforest::cli
