#include <algorithm>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/token.h"
#include "common/system/entropy.h"
#include "common/system/files.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"
#include "tools/organiser/csv.h"
#include "tools/organiser/team_headers.h"
#include "tools/organiser/team_list.h"

namespace darkforest::cli {
namespace {

std::string InviteRow(const std::string& name, const std::string& code,
                      std::vector<std::string> details, const CsvStyle& style) {
  details.insert(details.begin(), {name, code});
  return CsvRow(details, style);
}

// A mail merge needs distinct headers, and the list may have a "Name" or "Code" of its own.
std::string InviteHeader(const TeamList& list) {
  const auto has = [&list](absl::string_view key) {
    return std::ranges::count(list.detail_headers, key, HeaderKey) > 0;
  };
  return CsvStart(list.style) + InviteRow(has("name") ? list.name_header : "name",
                                          has("code") ? "invite code" : "code", list.detail_headers,
                                          list.style);
}

class InviteCreateCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--count N", &count_, "How many, for players who choose their names");
    AddOption(app, "--from FILE", &file_, "A spreadsheet of teams, saved as CSV");
    AddOption(app, "--column HEADER", &column_, "Which of its columns has the names");
    return {.summary = "Print single-use invite codes as CSV",
            .details =
                "With --from, each invite fixes its player's name, and the list's other columns "
                "are kept, for a mail merge. A new invite for a name replaces its unused one. "
                "The registry stores only hashes, so save the output.",
            .examples = {"darkforest invite create --count 20",
                         "darkforest invite create --from teams.csv > invites.csv"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const TeamList list, Invitees());
    Random entropy(SystemSeed());
    v1::CreateInvitesRequest request;
    std::string csv = InviteHeader(list);
    for (const Team& team : list.teams) {
      v1::Invite& invite = *request.add_invites();
      invite.set_name(team.name);
      invite.set_code(DrawInviteCode(entropy));
      csv += InviteRow(team.name, invite.code(), team.details, list.style);
    }
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::CreateInvitesResponse created, registry.CreateInvites(request));
    request.set_season(created.receipt().season());
    if (!file_.empty()) {
      PrintNote(absl::StrCat("Invited ", Counted(std::ssize(list.teams), "player"),
                             ", named from the column \"", Printable(list.name_header), "\"."));
    }
    context.Print(request, csv);
    return absl::OkStatus();
  }

  absl::StatusOr<TeamList> Invitees() const {
    if (file_.empty() != count_.has_value()) {
      return absl::InvalidArgumentError("give either --count N or --from FILE");
    }
    if (count_) {
      if (*count_ < 1 || *count_ > uint32_t{limits::kInvitesPerCall}) {
        return absl::InvalidArgumentError(
            absl::StrCat("--count must be from 1 to ", limits::kInvitesPerCall));
      }
      return TeamList{.teams = std::vector<Team>(*count_)};
    }
    DF_ASSIGN_OR_RETURN(const std::string text, ReadFile(file_, limits::kTeamListBytes));
    return At(file_, ParseTeamList(text, column_));
  }

  std::optional<uint32_t> count_;
  std::string file_;
  std::string column_;
};

}  // namespace

void AddInviteCommand(CommandList& commands) { commands.Add<InviteCreateCommand>("invite create"); }

}  // namespace darkforest::cli
