#include <algorithm>
#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"

namespace darkforest::cli {
namespace {

class InviteListCommand : public Command {
  Usage Describe(CLI::App& /*app*/) override {
    return {.summary = "List the invites, and which have been used",
            .details = "The registry has no codes, so each invite is shown by an id.",
            .examples = {"darkforest invite list"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(v1::ListInvitesResponse list, registry.AllInvites());
    std::sort(list.mutable_invites()->begin(), list.mutable_invites()->end(),
              [](const auto& a, const auto& b) {
                return std::tie(a.name(), a.id()) < std::tie(b.name(), b.id());
              });
    Table table({"Id", "Name", "Used"});
    for (const v1::ListedInvite& invite : list.invites()) {
      table.AddRow(invite.id(), invite.name(), invite.used() ? "yes" : "no");
    }
    context.Print(list, list.invites().empty() ? "No invites." : table.ToText());
    return absl::OkStatus();
  }
};

class InviteRevokeCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "INVITE", &invite_, "Its code, its id, or the name that it fixes")->required();
    AddOption(app, "--reason TEXT", &reason_, "Why, for the public log");
    return {.summary = "Revoke an invite that has not been used",
            .details = "A name revokes every unused invite that fixes it.",
            .examples = {"darkforest invite revoke 7KQM-X2WD-9HFC-T4RB",
                         "darkforest invite revoke 'Red Team' --reason withdrew"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::RevokeInvitesRequest request;
    request.set_invite(Printable(invite_));
    request.set_reason(Printable(reason_));
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::RevokeInvitesResponse done, registry.RevokeInvites(request));
    // The reply to a retry does not say how many.
    context.Print(done, done.revoked() == 0
                            ? "Revoked."
                            : absl::StrCat("Revoked ", Counted(done.revoked(), "invite"), "."));
    return absl::OkStatus();
  }

  std::string invite_;
  std::string reason_;
};

}  // namespace

void AddInviteUpkeepCommands(CommandList& commands) {
  commands.Add<InviteListCommand>("invite list");
  commands.Add<InviteRevokeCommand>("invite revoke");
}

}  // namespace darkforest::cli
