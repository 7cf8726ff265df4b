#include <string>

#include "clients/cpp/account.h"
#include "common/base/enum_word.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/token.h"
#include "common/system/entropy.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"

// A new token is alone on stdout, so that it can be sent straight to a file.
namespace darkforest::cli {
namespace {

std::string FreshToken() {
  Random entropy(SystemSeed());
  return DrawToken(entropy);
}

class TokenIssueCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "ROLE", &role_, "What it allows", {"spectator", "sequencer"})->required();
    AddOption(app, "LABEL", &label_, "A name to revoke it by (default: ROLE)");
    return {
        .summary = "Print a new token for a spectator or the sequencer",
        .details = "A spectator sees the board of running matches: keep that token from players.",
        .examples = {"darkforest token issue spectator big-screen",
                     "darkforest token issue sequencer > sequencer.token"},
        .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::IssueTokenRequest request;
    request.set_role(role_ == "spectator" ? v1::ROLE_SPECTATOR : v1::ROLE_SEQUENCER);
    request.set_label(label_.empty() ? role_ : label_);
    request.set_token(FreshToken());
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::IssueTokenResponse issued, registry.IssueToken(request));
    request.set_season(issued.receipt().season());
    context.Print(request, request.token());
    return absl::OkStatus();
  }

  std::string role_;
  std::string label_;
};

class TokenRevokeCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "LABEL", &label_, "As `token list` shows it")->required();
    return {.summary = "Revoke a spectator's or the sequencer's token",
            .examples = {"darkforest token revoke big-screen"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::RevokeTokenRequest request;
    request.set_label(label_);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::RevokeTokenResponse revoked, registry.RevokeToken(request));
    context.Print(revoked, absl::StrCat("The token ", Printable(label_), " no longer works."));
    return absl::OkStatus();
  }

  std::string label_;
};

class TokenListCommand : public Command {
  Usage Describe(CLI::App& /*app*/) override {
    return {.summary = "List the labels of the spectators' and the sequencer's tokens",
            .examples = {"darkforest token list"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::ListTokensResponse list, registry.ListTokens());
    Table table({"Label", "Role"});
    for (const v1::TokenIssued& token : list.tokens())
      table.AddRow(token.label(), EnumWord(token.role()));
    context.Print(list, list.tokens().empty() ? "No tokens yet. `darkforest token issue` makes one."
                                              : table.ToText());
    return absl::OkStatus();
  }
};

// A finalist's old token would still open their code and logs in the season that they came from.
absl::Status ResetInOtherSeasons(const RegistryClient& admin, v1::ResetTokenRequest request,
                                 const std::string& address) {
  DF_ASSIGN_OR_RETURN(const v1::ListSeasonsResponse all, admin.AllSeasons());
  const uint32_t done = request.season();
  request.set_player(address);
  v1::GetPlayerRequest who;
  who.set_player(address);
  absl::Status failure;
  for (const v1::Season& season : all.seasons()) {
    if (season.id() == done) continue;
    const RegistryClient there = WithToken(admin, season.id(), admin.options().token);
    request.set_season(season.id());
    absl::Status status = there.GetPlayer(who).status();
    if (ReasonOf(status) == "unknown_player") continue;
    if (status.ok()) status = there.ResetToken(request).status();
    failure.Update(
        At(absl::StrCat("the old token may still work in season ", season.id()), status));
  }
  return failure;
}

class TokenResetCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "PLAYER", &player_, "A name or an address")->required();
    return {.summary = "Print a new token for a player who lost or leaked theirs",
            .details =
                "The old one stops working at once, in a running match too. A finalist's is "
                "replaced in all their seasons.",
            .examples = {"darkforest token reset alice"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::ResetTokenRequest request;
    request.set_player(player_);
    request.set_token(FreshToken());
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::ResetTokenResponse reset, registry.ResetToken(request));
    request.set_season(reset.receipt().season());
    PrintNote(absl::StrCat("Send this to ", Printable(reset.player().name()),
                           ", to use as DARKFOREST_TOKEN:"));
    context.Print(request, request.token());
    return ResetInOtherSeasons(registry, request, reset.player().address());
  }

  std::string player_;
};

}  // namespace

void AddTokenCommands(CommandList& commands) {
  commands.Add<TokenIssueCommand>("token issue");
  commands.Add<TokenListCommand>("token list");
  commands.Add<TokenRevokeCommand>("token revoke");
  commands.Add<TokenResetCommand>("token reset");
}

}  // namespace darkforest::cli
